/* The meter that edits.rs threads through Lua. `Meter` in ../meter.rs mirrors the struct. */
#ifndef MINOS_METER_H
#define MINOS_METER_H

#include <stddef.h>

struct lua_State;
struct TString;

typedef struct MinosMeter {
  /* The fuel left is the sum of these two. A profiler keeps `fuel` negative, so that every instruction ticks. */
  long long fuel;
  long long reserve;
  void *sandbox;
} MinosMeter;

#if defined(_MSC_VER)
#define MINOS_THREAD_LOCAL __declspec(thread)
#define MINOS_ALIGN_16 __declspec(align(16))
#define MINOS_NO_INLINE __declspec(noinline)
#else
#define MINOS_THREAD_LOCAL _Thread_local
#define MINOS_ALIGN_16 _Alignas(16)
#define MINOS_NO_INLINE __attribute__((noinline))
#endif

extern MINOS_THREAD_LOCAL MinosMeter minos;

#define minos_spent() (minos.fuel + minos.reserve < 0)

/* For places that cannot raise an error. The next instruction or allocation will. */
#define minos_charge(n) ((void)(minos.fuel -= (long long)(n)))

#define minos_spend(L, n) \
  (l_unlikely((minos.fuel -= (long long)(n)) < 0) && minos_spent() ? minos_throw(L) : (void)0)

/* Short hash chains are covered by the instruction's own price. */
#define minos_hop(hops) (l_unlikely(++(hops) > 4) ? minos_charge(2) : (void)0)

/* Unwinds as a memory error, for which Lua runs no message handler. */
void minos_throw(struct lua_State *L);
void minos_tick(struct lua_State *L);
void minos_note_return(const void *function, const void *instruction);
struct TString *minos_chunk_name(struct lua_State *L, const char *name);
double minos_fmod(double a, double b);
double minos_one_nan(double n);

/* Written in Rust. */
void minos_on_memory_error(struct lua_State *L);
unsigned *minos_buckets_of(const void *function, int instructions);
unsigned minos_bucket_of(const char *chunk_name, int function_line, int line);
void minos_forget_function(const void *function);
int minos_hex_float(char *buffer, size_t size, const char *format, double n);
double minos_sin(double), minos_cos(double), minos_tan(double), minos_asin(double), minos_acos(double);
double minos_exp(double), minos_log(double), minos_log2(double), minos_log10(double);
double minos_atan2(double, double), minos_pow(double, double);

#endif
