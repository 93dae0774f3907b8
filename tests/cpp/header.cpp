/* clutch.hpp, built with neither exceptions nor RTTI. */
#include <clutch/clutch.hpp>
#include <clutch/opencl.h>

#include <vector>

#include "support/test.h"

namespace
{

template <typename Value, typename = void> constexpr bool can_be_released = false;
template <typename Value>
constexpr bool can_be_released<Value, decltype(clutch_buffer_release(std::declval<Value &>()))> = true;
static_assert(can_be_released<clutch_buffer *> && !can_be_released<clutch::buffer>);
static_assert(sizeof(clutch::buffer) == sizeof(void *));
static_assert(std::is_nothrow_move_constructible_v<clutch::buffer>);
static_assert(!std::is_convertible_v<clutch_buffer *, clutch::buffer>);

static_assert(std::is_convertible_v<const clutch::buffer &, clutch_buffer *>);
static_assert(!std::is_convertible_v<clutch::buffer, clutch_buffer *>);
template <typename Value, typename = void> constexpr bool has_get = false;
template <typename Value> constexpr bool has_get<Value, decltype(void(std::declval<Value>().get()))> = true;
static_assert(has_get<clutch::buffer &> && !has_get<clutch::buffer>);

template <typename Value, typename = void> constexpr bool makes_an_arg = false;
template <typename Value>
constexpr bool makes_an_arg<Value, decltype(void(clutch::arg(std::declval<Value>())))> = true;
template <typename Value, typename = void> constexpr bool makes_args = false;
template <typename Value>
constexpr bool makes_args<Value, decltype(void(clutch::args(1, std::declval<Value>())))> = true;
template <typename... Values> constexpr bool are_taken = ((makes_an_arg<Values> && makes_args<Values>)&&...);
template <typename... Values>
constexpr bool are_refused = (!(makes_an_arg<Values> || makes_args<Values>)&&...);
static_assert(are_taken<cl_int2 &, const cl_int2 &, clutch::buffer &, clutch_buffer *, clutch_arg, float>);
static_assert(are_refused<cl_int2, const cl_int2, clutch_range, clutch::buffer>);

template <typename Size, typename = void> constexpr bool takes_bare_global = false;
template <typename Size>
constexpr bool takes_bare_global<Size, decltype(void(clutch::launch({Size{3}, 224, 224})))> = true;
template <typename Size, typename = void> constexpr bool takes_bare_group = false;
template <typename Size>
constexpr bool takes_bare_group<Size, decltype(void(clutch::launch(clutch_2d(8, 8), {Size{2}, 4})))> = true;
static_assert(!takes_bare_global<size_t> && !takes_bare_global<int> && !takes_bare_group<size_t>);
static_assert(std::is_same_v<decltype(clutch::launch(clutch_1d(8), {})), clutch_launch>);

uint64_t live_buffers()
{
    clutch_memory_stats stats{};
    assert_int_equal(clutch_context_memory_stats(test_context(), &stats), CLUTCH_OK);
    return stats.in_use_count;
}

void create(clutch::buffer &buffer, size_t size)
{
    clutch_buffer_desc desc{};
    desc.size = size;
    assert_int_equal(clutch_buffer_create(test_context(), &desc, buffer.out()), CLUTCH_OK);
}

template <typename... Handles> void copy_and_drop_empty()
{
    assert_true((!Handles(Handles(nullptr)) && ...));
}

enum Plain { FIRST = 11 };
enum class Narrow : int16_t { SECOND = -12 };

} // namespace

TEST(a_handle_holds_one_reference_through_copies_and_moves)
{
    clutch::buffer first;
    assert_true(!first);
    create(first, 64);
    {
        std::vector<clutch::buffer> copies(3, first);
        clutch::buffer moved = std::move(copies[0]);
        assert_null(copies[0].get());
        assert_ptr_equal(moved.get(), first.get());
        first = {};
        assert_int_equal(live_buffers(), 1);
        first = copies[1];
        const clutch::buffer &same = first;
        first = same;
    }
    assert_int_equal(clutch_buffer_get_info(first)->size, 64);
    create(first, 128);
    assert_int_equal(live_buffers(), 1);
    first = {};
    assert_int_equal(live_buffers(), 0);
}

TEST(every_kind_of_handle_may_be_empty)
{
    using namespace clutch;
    copy_and_drop_empty<batch, buffer, cache, context, driver, event, image, kernel, options, pinned, program,
                        queue, recording>();
}

TEST(a_handle_keeps_a_lent_object_alive)
{
    clutch::queue queue;
    {
        clutch::context context;
        assert_int_equal(clutch_context_create(nullptr, context.out()), CLUTCH_OK);
        queue = clutch::queue(clutch_context_queue(context));
    }
    assert_int_equal(clutch_queue_finish(queue), CLUTCH_OK);
}

TEST(each_type_of_argument_reaches_the_kernel)
{
    clutch_kernel *kernel = test_kernel(
        "kernel void every(global int *out, global int *none, char a, uchar b, short c, ushort d, int e,\n"
        "    uint f, long g, ulong h, float i, int j, int k, short l, int2 m, local int *scratch) {\n"
        "  int seen[] = {none == 0, a, b, c, d, e, f >> 1, g >> 32, h >> 33, i * 2, j, k, l, m.x, m.y};\n"
        "  for (int n = 0; n < 15; n++) { scratch[0] = seen[n]; out[n] = scratch[0]; } }",
        "every");
    const int32_t expected[] = {1, -2, 250, -4, 65000, -6, INT32_MAX, -8, INT32_MAX, 5, 1, 11, -12, 13, 14};
    clutch::buffer out;
    create(out, sizeof expected);
    assert_int_equal(clutch::run(test_queue(), kernel, clutch::launch(clutch_1d(1)), out, nullptr,
                                 static_cast<char>(-2), uint8_t{250}, int16_t{-4}, uint16_t{65000}, -6,
                                 UINT32_MAX, -8 * (1LL << 32), UINT64_MAX, 2.5f, true, FIRST, Narrow::SECOND,
                                 cl_int2{{13, 14}}, clutch_arg_local(4)),
                     CLUTCH_OK);
    assert_memory_equal(test_contents(out), expected, sizeof expected);
}

TEST(a_wrong_argument_is_a_status)
{
    clutch_kernel *kernel = test_kernel("kernel void one(float by) {}", "one");
    assert_int_equal(clutch::run(test_queue(), kernel, clutch::launch(clutch_1d(1))), CLUTCH_INVALID);
    assert_contains(clutch_last_error(), "\"one\"");
    assert_int_equal(clutch::args(2.0)[0].type, CLUTCH_F64);
    const clutch::image none;
    assert_int_equal(clutch::arg(none).kind, CLUTCH_ARG_IMAGE);
}

TEST(a_vector_must_hold_the_parameters_kind_of_number)
{
    clutch_kernel *kernel = test_kernel("kernel void two(float2 a, int3 b) {}", "two");
    const clutch_launch once = clutch::launch(clutch_1d(1));
    assert_int_equal(clutch::run(test_queue(), kernel, once, cl_float2{}, cl_int3{}), CLUTCH_OK);
    assert_int_equal(clutch::run(test_queue(), kernel, once, cl_int2{}, cl_int3{}), CLUTCH_INVALID);
    assert_contains(clutch_last_error(), "(float2 a): it was given int2");
    assert_int_equal(clutch::run(test_queue(), kernel, once, cl_float2{}, cl_short8{}), CLUTCH_INVALID);
    assert_int_equal(clutch::run(test_queue(), kernel, once, std::array<int, 2>{}, cl_int3{}),
                     CLUTCH_INVALID);
    assert_int_equal(clutch::run(test_queue(), kernel, once, std::array<float, 2>{}, cl_uint4{}), CLUTCH_OK);
}

TEST(a_recorded_launch_keeps_its_sizes_and_a_temporary_struct)
{
    clutch_kernel *kernel = test_kernel("kernel void add(global int *out, int2 by) {"
                                        "  out[get_global_id(0)] = by.x + by.y * get_local_size(0); }",
                                        "add");
    clutch::buffer out;
    create(out, 4 * sizeof(int32_t));
    clutch::recording frame;
    assert_int_equal(clutch_recording_create(test_context(), nullptr, frame.out()), CLUTCH_OK);
    assert_int_equal(clutch::record_run(frame, CLUTCH_APPEND, kernel,
                                        clutch::launch(clutch_1d(4), clutch_1d(2)), out, cl_int2{{1, 10}}),
                     CLUTCH_OK);
    clutch::event done;
    assert_int_equal(clutch_replay(test_queue(), frame, nullptr, 0, done.out()), CLUTCH_OK);
    assert_int_equal(clutch_event_wait(done), CLUTCH_OK);
    const int32_t expected[] = {21, 21, 21, 21};
    assert_memory_equal(test_contents(out), expected, sizeof expected);
}
