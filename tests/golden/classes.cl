// Translated from classes.cu by cu2cl. You may edit it: cu2cl keeps an edited file.

// A particle step, written with templates, classes and a lambda.

// CUDA lets pointers to different types overlap. OpenCL C does so only for types with this attribute.
#define CU2CL_MAY_ALIAS __attribute__((may_alias))

float cu2cl_atomic_add_float_global(volatile __global float* p, float value) {
    uint seen = 0, assumed;
    do {
        assumed = seen;
        seen = atomic_cmpxchg((volatile __global uint*)p, assumed, as_uint(as_float(assumed) + value));
    } while (seen != assumed);
    return as_float(seen);
}

// A pointer into the middle of an allocation arrives as the allocation and an offset in bytes.
#define CU2CL_ADVANCE(buffer, offset) ((__global void*)((__global char*)(buffer) + (offset)))

#define BLOCK 128

// Adds to a total when it goes out of scope.
typedef struct {
    __global float* total;
    float sum;
} Tally_float;

typedef struct CU2CL_MAY_ALIAS {
    float x;
    float y;
} Vec2_float;

typedef struct {
    Vec2_float gravity;
} damped_closure;

typedef struct CU2CL_MAY_ALIAS {
    Vec2_float position;
    Vec2_float velocity;
} Particle_float;

Tally_float make_Tally_float(__global float* total) {
    Tally_float self;
    self.total = total;
    self.sum = 0;
    return self;
}

Vec2_float make_Vec2_float(float x, float y) {
    Vec2_float self;
    self.x = x;
    self.y = y;
    return self;
}

Vec2_float Vec2_float_multiply_private(const Vec2_float* self, float scale) {
    return make_Vec2_float(self->x * scale, self->y * scale);
}

Vec2_float damped(const damped_closure* self, float factor) {
    return Vec2_float_multiply_private(&self->gravity, factor);
}

Vec2_float Vec2_float_add(__global const Vec2_float* self, Vec2_float other) {
    return make_Vec2_float(self->x + other.x, self->y + other.y);
}

Vec2_float Vec2_float_multiply_global(__global const Vec2_float* self, float scale) {
    return make_Vec2_float(self->x * scale, self->y * scale);
}

// Semi-implicit Euler: the velocity goes first.
void Particle_float_advance(__global Particle_float* self, Vec2_float force, float dt) {
    self->velocity = Vec2_float_add(&self->velocity, Vec2_float_multiply_private(&force, dt));
    self->position = Vec2_float_add(&self->position, Vec2_float_multiply_global(&self->velocity, dt));
}

float Vec2_float_dot(__global const Vec2_float* self, __global const Vec2_float* other) {
    return self->x * other->x + self->y * other->y;
}

float Particle_float_energy(__global const Particle_float* self) {
    return 0.5f * Vec2_float_dot(&self->velocity, &self->velocity);
}

void Tally_float_add(Tally_float* self, float value) {
    self->sum += value;
}

void Tally_float_destroy(Tally_float* self) {
    cu2cl_atomic_add_float_global(self->total, self->sum);
}

void step_float_4(__global Particle_float* particles, int n, Vec2_float gravity, float dt, __global float* energy) {
    int i = get_group_id(0) * BLOCK + get_local_id(0);
    if (i >= n) return;

    Tally_float tally = make_Tally_float(energy);
    __global Particle_float* particle = &particles[i];
    damped_closure damped_2 = {gravity};
    for (int s = 0; s < 4; s++) {
        Particle_float_advance(particle, damped(&damped_2, 0.9f), dt / 4);
        Tally_float_add(&tally, Particle_float_energy(particle) / 4);
    }
    Tally_float_destroy(&tally);
}

__kernel void step_float_4_entry(__global Particle_float* particles, int n, Vec2_float gravity_value, float dt,
                                 __global float* energy, long particles_offset, long energy_offset) {
    Vec2_float gravity = gravity_value;
    step_float_4(CU2CL_ADVANCE(particles, particles_offset), n, gravity, dt, CU2CL_ADVANCE(energy, energy_offset));
}
