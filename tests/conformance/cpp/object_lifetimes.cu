// When constructors and destructors run. Each writes a digit or a letter, so the order can be read.
#include <new>
#include "../core/support.h"

struct Log {
    char *next;
    __device__ void put(char c) { *next++ = c; }
};
struct Mark {
    Log *log;
    char name;
    __device__ Mark(Log &to, char c) : log(&to), name(c) { log->put(c); }
    __device__ Mark(const Mark &other) : log(other.log), name(other.name + 1) { log->put('&'); }
    __device__ ~Mark() { log->put(name - 'a' + 'A'); }
    __device__ explicit operator bool() const { return name < 'x'; }
};
struct Pair : Mark {
    Mark first, second[2];
    __device__ Pair(Log &log) : Mark(log, 'p'), first(log, 'q'), second{{log, 'r'}, {log, 's'}} {}
    __device__ ~Pair() {
        log->put('~');
        if (name == 'p') return;
        log->put('!');
    }
};
struct Heir : Mark { using Mark::Mark; int extra = 7; };
struct Ring {
    Ring *self;
    int cells[3], *cursor;
    __device__ Ring(int v = 2) : self(this), cells{v, v + 1, v + 2}, cursor(cells + 1) {}
};
struct Rings { char tag; Ring inner; __device__ Rings() : tag('t'), inner(5) {} };
struct Listed { __device__ Listed(Listed **head) { *head = this; } int value = 4; };
struct Partly { int set = 3, unset; };
class Padded {
    double wide;
public:
    int narrow;
    __device__ Padded(int v) : wide(v * 0.5), narrow(v) {}
    __device__ void reset(const Padded &to) { *this = to; }
    __device__ int sum() const { return (int)wide + narrow; }
};
struct InPadding : Padded { int own; __device__ InPadding(int v) : Padded(v), own(v + 1) {} };
struct Left { int a; };
template <class Derived> struct Right { int b; __device__ int both() { return static_cast<Derived *>(this)->a + b; } };
struct Joined : Left, Right<Joined> { unsigned flag : 3, level : 5; __device__ Joined(int v) : Left{v}, Right{2 * v}, flag(v), level(9) {} };

__device__ Mark make(Log &log, char c) { return Mark(log, c); }
__device__ int take(Mark m) { m.name++; m.log->put('.'); return 1; }
__device__ int leave(Log &log, int how) {
    Mark a(log, 'a');
    for (Mark b(log, 'b'); how < 9; how++) {
        Mark c(log, 'c');
        if (how == 0) continue;
        if (how == 1) break;
        if (how == 2) return Mark(log, 'd').name;
        if (how == 3) goto out;
        switch (how) {
        case 4: { Mark e(log, 'e'); break; }
        default: { Mark f(log, 'f'); how = 9; continue; }
        }
    }
    log.put('-');
out:
    return 0;
}

__global__ void orders(char *text) {
    int t = threadIdx.x;
    Log log{text + 64 * t};
    if (t < 5) leave(log, t);
    if (t == 5) { Pair pair(log); log.put('-'); }
    if (t == 6) { const Mark &kept = make(log, 'k'); Mark(log, 'm'); log.put('0' + take(kept) + 0 * kept.name); log.put('-'); }
    if (t == 7) { char c = 'v'; while (Mark m{log, c++}) log.put('-'); if (Mark n(log, 'n'); n) log.put('-'); }
    if (t == 8) { Mark row[2] = {{log, 'a'}, {log, 'c'}}; for (Mark m : row) if (m.name == 'd') break; log.put('-'); }
    if (t == 9) { alignas(Mark) char room[sizeof(Mark)]; Mark *m = new (room) Mark(log, 'z'); log.put('-'); m->~Mark(); }
    if (t == 10) { Heir h(log, 'h'); auto f = [h, &log] { log.put('0' + h.extra); }; f(); }
    if (t == 11) { int x = make(log, 'a').name, y = make(log, 'b').name; (void)make(log, 'c'), log.put('0' + y - x); }
}

__global__ void places(int *out, int v) {
    Ring one(v), many[6];
    Rings outer;
    Listed *head, listed(&head);
    listed.value += v;
    *one.cursor += 10;
    Partly partly = Partly(), braces{};
    InPadding in(v);
    in.reset(Padded(40));
    static_cast<Padded &>(in) = Padded(in.sum());
    Joined joined(v);
    int found[] = {one.self == &one, one.cells[1], many[5].self == many + 5, *many[3].cursor, outer.inner.self == &outer.inner,
                   *outer.inner.cursor, head->value, partly.set + partly.unset + braces.unset, in.sum(), in.own, (int)sizeof(in),
                   joined.both(), (int)(joined.flag + joined.level), *Ring(v).cursor};
    for (int i = 0; i < 14; i++) out[i] = found[i];
}

struct Counter {
    int n;
    __device__ int next() { return ++n; }
    __device__ Counter &add(int v) { n = n * 10 + v; return *this; }
};
struct Two { int a, b; };
struct Cell { int v; __device__ Cell &operator=(int x) { v = x; return *this; } };

__global__ void sequence(int *out, int i) {
    Counter c{0};
    int cells[8] = {};
    Two twos[8] = {};
    Cell boxes[8] = {};
    cells[c.next()] = c.next();
    twos[c.next()] = Two{c.next(), c.next()};
    boxes[c.next()] = c.next();
    cells[i] = i++ + 20;
    out[0] = c.next() << c.next() % 4;
    out[1] = c.add(1).add(c.n % 7).n;
    c.n += c.next();
    out[2] = c.n;
    int total = 0;
    for (int x : {i, i + 1, 7}) total = total * 10 + x;
    for (int left = 3; int now = left; left--) total += now;
    auto copy = [cells](int k) { return cells[k]; };
    cells[2] = -1;
    out[3] = total;
    for (int k = 0; k < 8; k++) out[4 + k] = copy(k) + 100 * twos[k].a + 1000 * twos[k].b + 10000 * boxes[k].v;
}

int main() {
    char *text = device_zeros<char>(64 * 12);
    int *out = device_zeros<int>(14);
    orders<<<1, 12>>>(text);
    std::vector<char> lines = download(text, 64 * 12);
    for (int t = 0; t < 12; t++) printf("%2d: %s\n", t, &lines[64 * t]);
    places<<<1, 1>>>(out, 6);
    list("places", out, 14);
    sequence<<<1, 1>>>(out, 3);
    list("sequence", out, 12);
    return finish();
}
