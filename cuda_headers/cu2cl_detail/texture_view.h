// What a kernel knows of a texture. The ported host code has the same structs from <cu2cl/textures.h>.
#pragma once

// A texture on plain memory.
struct cu2clTextureObject_t {
    unsigned char* texels;
    unsigned extent[3];
    unsigned row_bytes;
    unsigned border[4];
    unsigned char address_mode[3];
    unsigned char kind, channels, channel_bytes;
    unsigned char filters, scales_coordinates, normalizes;
    unsigned serial;
};

// A view as device memory holds it. A pointer there would send every kernel's fetches through the table.
struct cu2clStoredView {
    unsigned long long handle;
    size_t texels;
    unsigned extent[3], row_bytes, border[4];
    unsigned char address_mode[3], kind, channels, channel_bytes, filters, scales_coordinates, normalizes;
    unsigned serial;
    unsigned short full_extent[3];
    short level_bias, least_level, most_level;
    unsigned char first_level, blends_levels, is_seamless;
};

// What a texture or surface object is the address of. The pass `pass_texture_views` knows its first constructor.
struct cu2clTextureView {
    unsigned long long handle;
    // The first level that can be read. The others follow it in memory.
    cu2clTextureObject_t base;
    unsigned short full_extent[3];
    // In 256ths of a level.
    short level_bias, least_level, most_level;
    unsigned char first_level, blends_levels, is_seamless;

    __device__ cu2clTextureView(unsigned long long object) : cu2clTextureView(*(const cu2clStoredView*)object) {}
    __device__ explicit cu2clTextureView(const cu2clStoredView& s)
        : handle(s.handle),
          base{(unsigned char*)s.texels,
               {s.extent[0], s.extent[1], s.extent[2]},
               s.row_bytes,
               {s.border[0], s.border[1], s.border[2], s.border[3]},
               {s.address_mode[0], s.address_mode[1], s.address_mode[2]},
               s.kind,
               s.channels,
               s.channel_bytes,
               s.filters,
               s.scales_coordinates,
               s.normalizes,
               s.serial},
          full_extent{s.full_extent[0], s.full_extent[1], s.full_extent[2]},
          level_bias(s.level_bias),
          least_level(s.least_level),
          most_level(s.most_level),
          first_level(s.first_level),
          blends_levels(s.blends_levels),
          is_seamless(s.is_seamless) {}
    __device__ explicit cu2clTextureView(const cu2clTextureObject_t& only_level)
        : base(only_level), first_level(), blends_levels(), is_seamless() {}
};

static_assert(sizeof(cu2clStoredView) == sizeof(cu2clTextureView), "the two have one layout");
