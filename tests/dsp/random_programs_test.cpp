// Random kernels, against an interpreter on the host. They guard the workarounds for faults in LLVM's Hexagon back end
// and in QEMU, which show only in some instruction schedules. After changing either tool, try many more programs with
// --gtest_repeat=N --gtest_shuffle, which also changes the seed.
#include <random>

#include "fixture.hpp"

namespace {

using Value = uint64_t;

/// Everything that a work-item can change. The kernel keeps `variables` in registers and `stack` in private memory.
struct State {
    std::array<Value, 16> variables;
    std::array<uint32_t, 4> stack, memory;

    bool operator==(const State&) const = default;
};

/// OpenCL C for an expression of type ulong or a statement, and what it does.
struct Code {
    std::string text;
    std::function<Value(State&)> run;
};

class Generator {
public:
    explicit Generator(int seed) : random_(seed) {}

    Code statements(size_t count, int depth) {
        if (count == 0) return {"", [](State&) { return 0; }};
        const Code first = statement(depth), rest = statements(count - 1, depth);
        return {first.text + rest.text, [=](State& state) { return first.run(state), rest.run(state); }};
    }

    State state() {
        State state{};
        for (Value& value : state.variables) value = number();
        for (uint32_t& value : state.stack) value = number();
        for (uint32_t& value : state.memory) value = number();
        return state;
    }

private:
    size_t below(size_t limit) { return random_() % limit; }
    Value number() { return static_cast<int64_t>(random_()) >> below(64); }

    /// Reads a place or, given a value, assigns to it. Array indices are computed, so any two elements may be the same.
    Code place(const Code* value) {
        const size_t index = below(std::tuple_size_v<decltype(State::variables)>), kind = below(4);
        const std::string variable = "v" + std::to_string(index);
        const std::string name = kind > 1 ? variable : (kind == 0 ? "stack[" : "s->memory[") + variable + " & 3]";
        const auto source = value != nullptr ? value->run : nullptr;
        return {value != nullptr ? name + " = " + value->text + ";\n" : "(ulong)" + name, [=](State& state) -> Value {
                    Value& scalar = state.variables[index];
                    uint32_t& element = (kind == 0 ? state.stack : state.memory)[scalar & 3];
                    if (source) return kind > 1 ? scalar = source(state) : element = source(state);
                    return kind > 1 ? scalar : element;
                }};
    }

    Code expression(size_t depth) {
        if (depth == 0 && below(5) != 0) return place(nullptr);
        if (depth == 0) {
            const Value constant = number();
            return {std::to_string(constant) + "ul", [=](State&) { return constant; }};
        }
        // Each is spelt the same in C++ and in OpenCL C.
#define OPERATION(formula)                                          \
    {                                                               \
        #formula, [](Value X, Value Y) -> Value { return formula; } \
    }
        static const std::pair<std::string, Value (*)(Value, Value)> operations[] = {
            OPERATION(X + Y),
            OPERATION(X * Y),
            OPERATION(X ^ Y),
            OPERATION((uint)X - (uint)Y),
            OPERATION((uint)X & ~(uint)Y),
            OPERATION((long)(int)X * (short)Y),
            OPERATION((uint)X % ((uint)Y | 1)),
            OPERATION((int)X / 37 + (Y & 255)),
            OPERATION((long)X >> (Y & 63)),
            OPERATION((uint)X << (Y & 31)),
            OPERATION((uint)X >> (Y & 31) | (uint)X << (-Y & 31)),
            OPERATION((ulong)(ushort)X << (Y & 63) | (ulong)(ushort)X >> (-Y & 63)),
            OPERATION((int)X < (int)Y),
            OPERATION((uint)X > (uint)Y ? X : Y),
            OPERATION((X & 1) != 0 ? (uint)Y : 7),
            OPERATION((long)((float)(int)X / ((float)(ushort)Y + 1)))};
#undef OPERATION
        const auto& [formula, apply] = operations[below(std::size(operations))];
        const Code x = expression(depth - 1), y = expression(below(depth));
        std::string text;
        for (const char letter : formula) text += letter == 'X' ? x.text : letter == 'Y' ? y.text : std::string{letter};
        return {"(ulong)(" + text + ")",
                [=, apply = apply](State& state) { return apply(x.run(state), y.run(state)); }};
    }

    Code statement(int depth) {
        const size_t kind = depth > 0 ? below(6) : 2;
        const Code value = expression(below(3));
        if (kind > 1) return place(&value);
        // With a mask of 1, the loop is an `if`.
        const Value mask = kind == 0 ? 1 : 7;
        const Code body = statements(1 + below(4), depth - 1);
        return {"for (int n = " + value.text + " & " + std::to_string(mask) + "; n > 0; --n) {\n" + body.text + "}\n",
                [=](State& state) {
                    for (Value count = value.run(state) & mask; count > 0; --count) body.run(state);
                    return 0;
                }};
    }

    std::mt19937_64 random_;
};

std::string kernel_source(const Code& body) {
    std::string loads, stores;
    for (const int index : counting(State{}.variables.size())) {
        const std::string name = "v" + std::to_string(index), slot = "s->variables[" + std::to_string(index) + "]";
        loads.append("ulong ").append(name).append(" = ").append(slot).append(";\n");
        stores.append(slot).append(" = ").append(name).append(";\n");
    }
    return R"(typedef struct { ulong variables[16]; uint stack[4], memory[4]; } State;
        kernel void k(global State* s) {
            s += get_global_id(0);
            uint stack[4];
            for (int i = 0; i < 4; ++i) stack[i] = s->stack[i];
        )" +
           loads + body.text + stores + "for (int i = 0; i < 4; ++i) s->stack[i] = stack[i]; }";
}

TEST_F(Dsp, RunsRandomProgramsAsTheHostDoes) {
    Generator generator(GTEST_FLAG_GET(shuffle) ? testing::UnitTest::GetInstance()->random_seed() : 0);
    for (int program = 0; program < 10; ++program) {
        const Code body = generator.statements(60, 2);
        std::vector<State> states(200);
        for (State& state : states) state = generator.state();
        const cl::Buffer data = buffer(states);
        launch(kernel(kernel_source(body)), states.size(), 1, data);
        for (State& state : states) body.run(state);
        EXPECT_TRUE(read<State>(data) == states) << "program " << program << ":\n" << kernel_source(body);
    }
}

}  // namespace
