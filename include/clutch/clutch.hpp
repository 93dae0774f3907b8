/* Clutch for C++17: owning handles, and launches with variadic arguments. It needs neither exceptions nor
 * RTTI. A handle converts to its pointer, so the C functions are the rest of the interface:
 *
 *     clutch::context gpu;
 *     clutch_status failed = clutch_context_create(nullptr, gpu.out());
 *     ...
 *     failed = clutch::run(clutch_context_queue(gpu), scale, clutch::launch(clutch_1d(4)), data, 2.0f);
 */
#ifndef CLUTCH_HPP
#define CLUTCH_HPP

#if __cplusplus < 201703L && !(defined(_MSVC_LANG) && _MSVC_LANG >= 201703L)
#error "clutch.hpp needs C++17 or later: compile with -std=c++17"
#endif

#include <clutch/clutch.h>

#include <array>
#include <type_traits>
#include <utility>

namespace clutch
{

/* Holds one reference, or none. A copy takes another. Use it by the names below. */
template <typename Object, void (*Retain)(Object *), void (*Release)(Object *)> class handle
{
  public:
    handle() noexcept = default;

    /* Takes a reference of its own, as to an object that a function lends. */
    explicit handle(Object *object) noexcept : object_(object)
    {
        Retain(object_);
    }

    handle(const handle &other) noexcept : handle(other.object_)
    {
    }

    handle(handle &&other) noexcept : object_(std::exchange(other.object_, nullptr))
    {
    }

    handle &operator=(handle other) noexcept
    {
        std::swap(object_, other.object_);
        return *this;
    }

    ~handle()
    {
        Release(object_);
    }

    Object *get() const &noexcept
    {
        return object_;
    }

    operator Object *() const &noexcept
    {
        return object_;
    }

    /* The pointer would outlive a temporary handle's reference. Give the handle a name. */
    Object *get() const && = delete;
    operator Object *() const && = delete;

    explicit operator bool() const noexcept
    {
        return object_ != nullptr;
    }

    /* Releases what it holds, and gives the place for a call to put a new object. So the same call must not
     * also take this handle. */
    Object **out() &noexcept
    {
        Release(std::exchange(object_, nullptr));
        return &object_;
    }

  private:
    Object *object_ = nullptr;
};

/* The deleted function keeps a handle's reference from being released twice. To let go early, assign {}. */
#define CLUTCH_HANDLE_(name)                                                                 \
    using name = handle<clutch_##name, ::clutch_##name##_retain, ::clutch_##name##_release>; \
    void clutch_##name##_release(const name &) = delete
CLUTCH_HANDLE_(batch);
CLUTCH_HANDLE_(buffer);
CLUTCH_HANDLE_(cache);
CLUTCH_HANDLE_(context);
CLUTCH_HANDLE_(driver);
CLUTCH_HANDLE_(event);
CLUTCH_HANDLE_(image);
CLUTCH_HANDLE_(kernel);
CLUTCH_HANDLE_(options);
CLUTCH_HANDLE_(pinned);
CLUTCH_HANDLE_(pool);
CLUTCH_HANDLE_(program);
CLUTCH_HANDLE_(queue);
CLUTCH_HANDLE_(recording);
#undef CLUTCH_HANDLE_

/* OpenCL's char is signed on every host. */
template <typename Integer> clutch_arg integer_arg_(Integer value) noexcept
{
    static_assert(sizeof value <= 8, "no kernel takes so wide an integer");
    constexpr bool is_signed = std::is_signed_v<Integer> || std::is_same_v<Integer, char>;
    if constexpr (sizeof value == 1)
        return is_signed ? clutch_arg_i8(static_cast<int8_t>(value))
                         : clutch_arg_u8(static_cast<uint8_t>(value));
    else if constexpr (sizeof value == 2)
        return is_signed ? clutch_arg_i16(static_cast<int16_t>(value))
                         : clutch_arg_u16(static_cast<uint16_t>(value));
    else if constexpr (sizeof value == 4)
        return is_signed ? clutch_arg_i32(static_cast<int32_t>(value))
                         : clutch_arg_u32(static_cast<uint32_t>(value));
    else
        return is_signed ? clutch_arg_i64(static_cast<int64_t>(value))
                         : clutch_arg_u64(static_cast<uint64_t>(value));
}

template <typename Value> inline constexpr bool is_list_ = false;
template <size_t Count> inline constexpr bool is_list_<std::array<clutch_arg, Count>> = true;

/* The numbers in one of OpenCL's vectors, such as a cl_int2, or in a std::array; else void. */
template <typename Value, typename = void> struct element_ {
    using type = void;
};
template <typename Value>
struct element_<Value, std::enable_if_t<std::is_union_v<Value> && sizeof(Value::s) == sizeof(Value)>> {
    using type = std::conditional_t<std::is_array_v<decltype(Value::s)>,
                                    std::remove_extent_t<decltype(Value::s)>, void>;
};
template <typename Element, size_t Count> struct element_<std::array<Element, Count>> {
    using type = Element;
};

template <typename Value> clutch_arg arg(const Value &value) noexcept;

template <typename Value> clutch_arg bytes_arg_(const Value &value) noexcept
{
    using element = typename element_<Value>::type;
    clutch_arg made = clutch_arg_bytes(&value, sizeof value);
    if constexpr (std::is_arithmetic_v<element> && !std::is_same_v<element, bool>)
        made.type = static_cast<uint16_t>(CLUTCH_ELEMENTS_OF(clutch::arg(element{}).type));
    return made;
}

/* Makes an argument of a buffer, an image, nullptr, a number, an enumerator or a clutch_arg, as CLUTCH_ARGS
 * does in C. A vector, such as a cl_int2, or a plain struct goes as its bytes, and must outlive the argument.
 */
template <typename Value> clutch_arg arg(const Value &value) noexcept
{
    if constexpr (std::is_same_v<Value, clutch_arg>) {
        return value;
    } else if constexpr (std::is_convertible_v<const Value &, clutch_buffer *>) {
        return clutch_arg_buffer(value);
    } else if constexpr (std::is_convertible_v<const Value &, clutch_image *>) {
        return clutch_arg_image(value);
    } else if constexpr (std::is_same_v<Value, float>) {
        return clutch_arg_f32(value);
    } else if constexpr (std::is_same_v<Value, double>) {
        return clutch_arg_f64(value);
    } else if constexpr (std::is_same_v<Value, bool>) {
        return clutch_arg_i32(value);
    } else if constexpr (std::is_enum_v<Value>) {
        return clutch::arg(static_cast<std::underlying_type_t<Value>>(value));
    } else if constexpr (std::is_integral_v<Value>) {
        return integer_arg_(value);
    } else {
        static_assert(
            !std::is_pointer_v<Value> && !std::is_array_v<Value>,
            "a kernel takes no raw pointer: wrap a cl_mem with clutch_buffer_wrap or clutch_image_wrap");
        static_assert(!std::is_floating_point_v<Value> && std::is_trivially_copyable_v<Value>,
                      "a kernel takes only buffers, images, numbers and plain structs");
        static_assert(!is_list_<Value>, "give the arguments one by one, or give their array to clutch_run");
        return bytes_arg_(value);
    }
}

/* The array that the C functions take, as for clutch_tune or clutch_gl_acquire. It holds no reference. */
template <typename... Values> std::array<clutch_arg, sizeof...(Values)> args(const Values &...values) noexcept
{
    return {{clutch::arg(values)...}};
}

/* Neither takes a temporary struct or handle, which the result would outlive. Give it a name. */
template <typename Value>
inline constexpr bool is_temporary_ = !std::is_same_v<std::remove_cv_t<Value>, clutch_arg> &&
                                      (std::is_class_v<Value> || std::is_union_v<Value>);
template <typename Value> std::enable_if_t<is_temporary_<Value>> arg(Value &&) = delete;
template <typename... Values> std::enable_if_t<(is_temporary_<Values> || ...)> args(Values &&...) = delete;

/* A launch with only its sizes set. */
inline clutch_launch launch(clutch_range global, clutch_range local = {}) noexcept
{
    clutch_launch made{};
    made.global = global;
    made.local = local;
    return made;
}

/* Make sizes with clutch_1d, 2d or 3d. As a range, {3, 224, 224} is 224 x 224 x 0, and would run nothing. */
template <size_t Count> void launch(const size_t (&)[Count], clutch_range = {}) = delete;
template <size_t Count> void launch(clutch_range, const size_t (&)[Count]) = delete;

/* clutch_kernel_set_args, with the arguments last. */
template <typename... Values>
[[nodiscard]] clutch_status set_args(clutch_kernel *of, size_t first, const Values &...values) noexcept
{
    return clutch_kernel_set_args(of, first, clutch::args(values...).data(), sizeof...(Values));
}

/* clutch_run, with the kernel's arguments last. With none, it takes those that are kept. */
template <typename... Values>
[[nodiscard]] clutch_status run(clutch_queue *on, clutch_kernel *what, const clutch_launch &how,
                                const Values &...values) noexcept
{
    return clutch_run(on, what, clutch::args(values...).data(), sizeof...(Values), &how);
}

/* clutch_record_run, likewise. */
template <typename... Values>
[[nodiscard]] clutch_status record_run(clutch_recording *into, size_t step, clutch_kernel *what,
                                       const clutch_launch &how, const Values &...values) noexcept
{
    return clutch_record_run(into, step, what, clutch::args(values...).data(), sizeof...(Values), &how);
}

} // namespace clutch

#endif
