/* The parts of the meter that need Lua's internals. */
#define LUA_CORE
#include "lprefix.h"

#include <math.h>
#include <string.h>

#include "lua.h"

#include "ldebug.h"
#include "ldo.h"
#include "lstate.h"
#include "lstring.h"

MINOS_THREAD_LOCAL MinosMeter minos;

MinosMeter *minos_meter(void) { return &minos; }

/* All that most host functions need from Lua, for the price of one call. `CallStart` in ../binder.rs mirrors it. */
typedef struct MinosCall {
  MinosMeter *meter;
  void *upvalue;
  int integer_count;
  lua_Integer integers[5];
} MinosCall;

void minos_begin_call(lua_State *L, MinosCall *call) {
  StkId slot = L->ci->func.p, top = L->top.p;
  int count = 0;
  call->meter = &minos;
  call->upvalue = pvalue(&clCvalue(s2v(slot))->upvalue[0]);
  while (++slot < top && ttisinteger(s2v(slot)) && count < 5) call->integers[count++] = ivalue(s2v(slot));
  call->integer_count = count;
}

void minos_throw(lua_State *L) { luaD_throw(L, LUA_ERRMEM); }

/* Where a profiled call has got to. `Cursor` in ../profiler.rs mirrors it, and explains it and these buckets. */
typedef struct MinosCursor {
  const Proto *function;
  unsigned *buckets;
  unsigned long long *counts;
  unsigned bucket;
  long long fuel_on_arrival;
} MinosCursor;

#define UNKNOWN_BUCKET 0xffffffffu
#define CALLER_BUCKET 0xfffffffeu
#define INSTRUCTION_FUEL 3

static MINOS_THREAD_LOCAL MinosCursor cursor;

MinosCursor *minos_cursor(void) { return &cursor; }

/* Charges all that was spent before this instruction to the one before it. */
l_sinline void arrive(unsigned bucket) {
  long long fuel = minos.fuel + minos.reserve + INSTRUCTION_FUEL;
  long long spent = cursor.fuel_on_arrival - fuel;
  if (bucket == CALLER_BUCKET) return;
  if (l_likely(cursor.bucket != UNKNOWN_BUCKET && spent >= 0)) {
    cursor.counts[cursor.bucket] += spent;
    cursor.fuel_on_arrival = fuel;
  }
  cursor.bucket = bucket;
}

/* The rare cases of a tick. They are in a function of their own so that the common case saves no registers. */
MINOS_NO_INLINE static void tick_slowly(lua_State *L) {
  const Proto *function = ci_func(L->ci)->p;
  int index = pcRel(L->ci->u.l.savedpc, function);
  if (minos_spent()) {
    L->top.p = L->ci->top.p;
    minos_throw(L);
  }
  if (function != cursor.function) {
    unsigned *buckets = minos_buckets_of(function, function->sizecode);
    if (buckets == NULL) return;
    cursor.function = function;
    cursor.buckets = buckets;
  }
  if (cursor.buckets[index] == UNKNOWN_BUCKET) {
    int line = luaG_getfuncline(function, index);
    cursor.buckets[index] = minos_bucket_of(getstr(function->source), function->linedefined, line);
  }
  arrive(cursor.buckets[index]);
}

/* The VM calls this before an instruction whenever `fuel` is negative: the fuel is spent, or a profiler is on. */
void minos_tick(lua_State *L) {
  const Proto *function = ci_func(L->ci)->p;
  if (l_likely(function == cursor.function && !minos_spent())) {
    unsigned bucket = cursor.buckets[L->ci->u.l.savedpc - function->code - 1];
    if (l_likely(bucket != UNKNOWN_BUCKET)) {
      arrive(bucket);
      return;
    }
  }
  tick_slowly(L);
}

/* Where the host's last call ended. Nothing keeps the function alive, so it is forgotten before each call. */
static MINOS_THREAD_LOCAL const Proto *returned_from;
static MINOS_THREAD_LOCAL const Instruction *returned_at;

void minos_note_return(const void *function, const void *instruction) {
  returned_from = function;
  returned_at = instruction;
}

/* The chunk's name, or NULL if the call did not end in a Lua function. */
const char *minos_last_return(int *line) {
  if (returned_from == NULL) return NULL;
  *line = luaG_getfuncline(returned_from, pcRel(returned_at, returned_from));
  return getstr(returned_from->source);
}

#define MAX_CHUNK_NAME 512

/* Messages show the end of a name that starts with `@` and the start of any other, and much less than is kept here. */
TString *minos_chunk_name(lua_State *L, const char *name) {
  char kept[MAX_CHUNK_NAME];
  size_t length = strlen(name);
  if (length <= MAX_CHUNK_NAME) return luaS_newlstr(L, name, length);
  minos_spend(L, length / 16);
  memcpy(kept, *name == '@' ? name + length - MAX_CHUNK_NAME : name, MAX_CHUNK_NAME);
  kept[0] = *name;
  return luaS_newlstr(L, kept, MAX_CHUNK_NAME);
}

/* Exact everywhere, but some C libraries take a step for each bit between the exponents. */
double minos_fmod(double a, double b) {
  if (isfinite(a) && isfinite(b) && b != 0 && fabs(a) > fabs(b)) minos_charge(ilogb(a) - ilogb(b));
  return fmod(a, b);
}

/* The sign of a computed NaN differs between processors. */
double minos_one_nan(double n) { return n != n ? fabs(NAN) : n; }
