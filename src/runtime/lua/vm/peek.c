/* Reads Lua's values where they lie. Nothing here allocates, raises or uses the stack, so it is safe in the middle of
   an error. ../peek.rs is its other half. */
#define LUA_CORE
#include "lprefix.h"

#include "lua.h"

#include "ldebug.h"
#include "lgc.h"
#include "lstate.h"
#include "ltable.h"

/* `RawValue` in ../peek.rs mirrors this. */
typedef struct MinosValue {
  int type;
  int is_integer;
  /* An integer, or a boolean as 0 or 1. */
  lua_Integer integer;
  double number;
  /* A string, or the name of a Lua function's chunk. */
  const char *text;
  size_t length;
  /* A table or a Lua function. */
  const void *object;
} MinosValue;

static void describe(const TValue *value, MinosValue *out) {
  const TString *text = NULL;
  out->type = ttype(value);
  out->is_integer = ttisinteger(value);
  out->integer = ttisinteger(value) ? ivalue(value) : ttistrue(value);
  out->number = ttisfloat(value) ? fltvalue(value) : 0;
  out->object = ttistable(value) || ttisLclosure(value) ? gcvalue(value) : NULL;
  if (ttisstring(value)) text = tsvalue(value);
  if (ttisLclosure(value)) text = clLvalue(value)->p->source;
  out->text = text == NULL ? "" : getstr(text);
  out->length = text == NULL ? 0 : tsslen(text);
}

/* `index` is positive. */
void minos_peek_stack(lua_State *L, int index, MinosValue *out) { describe(s2v(L->ci->func.p + index), out); }

/* Gives the name of a call's local variable, counting from 1, or NULL after the last. */
const char *minos_peek_local(lua_State *L, const lua_Debug *call, int number, MinosValue *out) {
  StkId slot;
  const char *name = luaG_findlocal(L, call->i_ci, number, &slot);
  if (name != NULL) describe(s2v(slot), out);
  return name;
}

size_t minos_count_slots(const Table *table) { return (size_t)table->asize + sizenode(table); }

/* Gives 0 if the slot is empty. The slots are in the order of `next`. */
int minos_peek_slot(const Table *table, size_t slot, MinosValue *key, MinosValue *value) {
  TValue own_key, own_value;
  if (slot < table->asize) {
    if (tagisempty(*getArrTag(table, slot))) return 0;
    setivalue(&own_key, (lua_Integer)slot + 1);
    arr2obj(table, slot, &own_value);
  } else {
    const Node *node = gnode(table, slot - table->asize);
    if (isempty(gval(node))) return 0;
    own_key.value_ = keyval(node);
    own_key.tt_ = keytt(node);
    own_value = *gval(node);
  }
  describe(&own_key, key);
  describe(&own_value, value);
  return 1;
}

/* Gives the name of a function's upvalue, counting from 0, or NULL after the last. */
const char *minos_peek_upvalue(const LClosure *function, int index, MinosValue *out) {
  if (index >= function->nupvalues) return NULL;
  describe(function->upvals[index]->v.p, out);
  return getstr(function->p->upvalues[index].name);
}

/* As `lua_upvaluejoin`, for functions that are not on the stack. */
void minos_share_upvalue(lua_State *L, LClosure *function, int index, const LClosure *owner, int owner_index) {
  function->upvals[index] = owner->upvals[owner_index];
  luaC_objbarrier(L, function, function->upvals[index]);
}
