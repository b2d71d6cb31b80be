//! The edits that `build.rs` makes to Lua's sources.
//!
//! Hooks cannot bound Lua: they do not run in finalisers or inside C functions, and their errors
//! can be caught. So the counter lives in the VM. The rule is that any loop whose length a script
//! controls pays for each round, and that nothing a script can observe depends on an address, the
//! clock, the locale or the C library's rounding.

use Change::{After, Before, Replace};

enum Change {
    Before(&'static str),
    After(&'static str),
    Replace(&'static str),
}

/// A file, an anchor, how often the anchor must occur, and what to do at each.
struct Edit(&'static str, &'static str, usize, Change);

/// Edits one of Lua's files. An anchor that has moved fails the build, since a missing edit is a
/// hole in the sandbox.
pub fn apply(file: &str, mut source: String) -> Result<String, String> {
    for Edit(_, anchor, expected, change) in [COUNTER, CORE, COLLECTOR, COMPILER, LIBRARIES, REPEATING, PORTABLE]
        .iter()
        .flat_map(|group| group.iter())
        .filter(|edit| edit.0 == file)
    {
        let found = source.matches(anchor).count();
        if found != *expected {
            return Err(format!("{file}: `{anchor}` occurs {found} times, not {expected}"));
        }
        let edited = match change {
            Before(code) => format!("{code} {anchor}"),
            After(code) => format!("{anchor} {code}"),
            Replace(code) => (*code).to_owned(),
        };
        source = source.replace(anchor, &edited);
    }
    Ok(source)
}

/// Once the counter is negative every instruction raises again, so `pcall`, coroutines and
/// finalisers cannot go on.
const COUNTER: &[Edit] = &[
    Edit("lua.h", "#include \"luaconf.h\"", 1, After("\n#include \"meter.h\"")),
    Edit("lvm.c", "  } \\\n  i = *(pc++);", 1, After("if (l_unlikely((minos.fuel -= 3) < 0)) { savepc(ci); minos_tick(L); }")),
    Edit("ldo.c", "l_noret luaD_throw (lua_State *L, TStatus errcode) {", 1, After("minos_charge(30); if (errcode == LUA_ERRMEM) minos_on_memory_error(L);")),
    // The charge comes after the call, so that the C finalisers that free buffers still run.
    Edit("ldo.c", "n = (*f)(L);", 1, After("minos_spend(L, 6 + n);")),
    Edit("lmem.c", "(completestate(g) && !g->gcstopem)", 1, Replace("(completestate(g) && !g->gcstopem && !minos_spent())")),
    // Buffers bypass the collection that Lua runs before it gives up on an allocation.
    Edit("lauxlib.c", "void *temp = allocf(ud, box->box, box->bsize, newsize);", 1, After(
        "if (temp == NULL && newsize > 0 && !minos_spent()) \
         { lua_gc(L, LUA_GCCOLLECT); temp = allocf(ud, box->box, box->bsize, newsize); }",
    )),
    // The place of a return is noted, so that a bad answer can be shown with its line.
    Edit("lvm.c", "ret:  /* return from a Lua function */", 1, After(
        "if (l_unlikely(ci->callstatus & CIST_FRESH) && ci->previous == &mainthread(G(L))->base_ci) \
         minos_note_return(cl->p, pc);",
    )),
    // The profiler knows a function by its address.
    Edit("lfunc.c", "void luaF_freeproto (lua_State *L, Proto *f) {", 1, After("minos_forget_function(f);")),
    // Crafted bytecode escapes any sandbox.
    Edit("ldo.c", "const char *mode = p->mode ? p->mode : \"bt\";", 1, Replace("const char *mode = \"t\";")),
];

const CORE: &[Edit] = &[
    Edit("lvm.c", "for (loop = 0; loop < MAXTAGLOOP; loop++) {", 2, After("minos_charge(3);")),
    Edit("lvm.c", "int temp = l_strcoll(s1, s2);", 1, Replace(
        "size_t common = rl1 < rl2 ? rl1 : rl2; int temp = memcmp(s1, s2, common); minos_charge(common / 16); \
         return temp != 0 ? temp : (rl1 > rl2) - (rl1 < rl2);",
    )),
    Edit("llimits.h", "l_mathop(fmod)(a,b)", 1, Replace("minos_fmod(a,b)")),
    Edit("lstring.c", "const char *s2 = getlstr(b, len2);", 1, After("if (len1 == len2) minos_charge(len1 / 16);")),
    Edit("lstring.c", "for (ts = *list; ts != NULL; ts = ts->u.hnext) {", 1, Replace("for (int hops = (ts = *list, 0); ts != NULL; ts = ts->u.hnext) { minos_hop(hops);")),
    Edit("lstring.c", "while (*p != ts)", 1, Replace("for (int hops = 0; *p != ts; minos_hop(hops))")),
    Edit("lobject.c", "size_t luaO_str2num (const char *s, TValue *o) {", 1, After("minos_charge(2 * strlen(s));")),
    Edit("lobject.c", "len = lua_integer2str(", 1, Before("minos_charge(20),")),
    Edit("ltable.c", "Node *n = mainpositionTV(t, key);", 1, After("int hops = 0;")),
    Edit("ltable.c", "Node *n = hashint(t, key);", 1, After("int hops = 0;")),
    Edit("ltable.c", "Node *n = hashstr(t, key);", 1, After("int hops = 0;")),
    Edit("ltable.c", "n += nx;", 3, After("minos_hop(hops);")),
    Edit("ltable.c", "while (othern + gnext(othern) != mp)", 1, Replace("for (int hops = 0; othern + gnext(othern) != mp; minos_hop(hops))")),
    // Colliding keys make a rehash quadratic. An instance that is out of fuel never reads
    // the table again.
    Edit("ltable.c", "for (j = 0; j < size; j++) {", 1, After("if (j > 1024 && minos_spent()) break;")),
    Edit("ltable.c", "lu_byte tag = *getArrTag(t, i);", 2, Before("minos_charge(1);")),
    Edit("ltable.c", "for (i -= asize; i < sizenode(t); i++) {", 1, After("minos_charge(1);")),
    Edit("ltable.c", "static void numusearray (const Table *t, Counters *ct) {", 1, After("minos_charge(t->asize / 4);")),
    Edit("ltable.c", "static int hashkeyisempty (Table *t, lua_Unsigned key) {", 1, After("minos_charge(2);")),
    Edit("ltable.c", "unsigned int m = (i + j) / 2;", 1, After("minos_charge(1);")),
    Edit("ltm.c", "int nargs = getnumargs(L, ci, h);", 1, After("if (wanted < 0) minos_charge(nargs);")),
    Edit("ldo.c", "StkId firstresult = L->top.p - nres;", 1, After("minos_charge(nres / 4);")),
    Edit("ldo.c", "for (p = L->top.p; p > func; p--)", 1, Before("minos_charge(L->top.p - func);")),
    Edit("ldo.c", "for (ci = L->ci; ci != NULL; ci = ci->previous) {", 5, After("minos_charge(1);")),
    Edit("lfunc.c", "pp = &p->u.open.next;", 1, After("minos_charge(1);")),
    Edit("lfunc.c", "f->locvars[i].startpc <= pc; i++) {", 1, After("minos_charge(1);")),
    Edit("ldebug.c", "level > 0 && ci != &L->base_ci; ci = ci->previous", 1, After(", minos_charge(1)")),
    Edit("ldebug.c", "for (pc = 0; pc < lastpc; pc++) {", 1, After("minos_charge(1);")),
    Edit("lapi.c", "LUA_API int lua_geti (lua_State *L, int idx, lua_Integer n) {", 1, After("minos_spend(L, 3);")),
    Edit("lapi.c", "LUA_API void lua_seti (lua_State *L, int idx, lua_Integer n) {", 1, After("minos_spend(L, 3);")),
    Edit("lapi.c", "LUA_API int lua_next (lua_State *L, int idx) {", 1, After("minos_charge(3);")),
    Edit("lapi.c", "reverse(L, p, t);", 1, After("minos_charge((t - p) / 2);")),
];

const COLLECTOR: &[Edit] = &[
    Edit("lgc.c", "void luaC_step (lua_State *L) {", 1, After("if (minos_spent()) return;")),
    Edit("lgc.c", "g->GCmarked += objsize(o);", 1, After("minos_charge(4);")),
    Edit("lgc.c", "stepresult = propagatemark(g);", 1, Replace("minos_charge((stepresult = propagatemark(g)) / 2);")),
    Edit("lgc.c", "  propagatemark(g);", 1, Replace("{ l_mem work = propagatemark(g); minos_charge(work / 2); }")),
    Edit("lgc.c", "int marked = curr->marked;", 1, After("minos_charge(4);")),
    Edit("lgc.c", "while ((curr = *p) != limit) {", 1, After("minos_charge(4);")),
    Edit("lgc.c", "for (p = &g->allgc; *p != o; p = &(*p)->next", 1, After(", minos_charge(2)")),
    Edit("lgc.c", "mode == NULL || !ttisstring(mode)", 1, Replace("mode == NULL || !ttisshrstring(mode)")),
    Edit("lgc.c", "int marked = traversearray(g, h);", 1, After("minos_charge(2 * nsize + h->asize / 2);")),
    // A chain of weak keys converges in quadratic time. Marking too much ends it safely.
    Edit("lgc.c", "hasclears = 1;  /* table must be cleared */", 1, After(
        "if (minos_spent() && valiswhite(gval(n))) { marked = 1; reallymarkobject(g, gcvalue(gval(n))); }",
    )),
];

/// Only `load` pays by the byte: a plugin's own comments and layout must cost nothing.
const COMPILER: &[Edit] = &[
    Edit("lbaselib.c", "const char *chunkname = luaL_optstring(L, 2, s);", 1, After("minos_spend(L, 200 + 8 * l);")),
    Edit("lbaselib.c", "return lua_tolstring(L, -1, size);", 1, Replace("{ const char *piece = lua_tolstring(L, -1, size); minos_spend(L, 8 * *size); return piece; }")),
    Edit("lbaselib.c", "const char *mode = luaL_optstring(L, idx, NULL);", 1, Replace("const char *mode = NULL;")),
    // Every error message scans the chunk's name.
    Edit("lparser.c", "luaS_new(L, name);", 1, Replace("minos_chunk_name(L, name);")),
    Edit("lcode.c", "static int getjump (FuncState *fs, int pc) {", 1, After("minos_spend(fs->ls->L, 1);")),
    Edit("lparser.c", "for (i = cast_int(fs->nactvar) - 1; i >= 0; i--) {", 1, After("minos_spend(fs->ls->L, 1);")),
    Edit("lparser.c", "while (nvar-- > 0) {", 1, After("minos_spend(fs->ls->L, 1);")),
    Edit("lparser.c", "for (i = g; i < gl->n - 1; i++)", 1, Before("minos_spend(ls->L, gl->n - g);")),
    Edit("lparser.c", "for (; ilb < dyd->label.n; ilb++) {", 1, After("minos_spend(ls->L, 1);")),
    Edit("lparser.c", "while (igt < gl->n) {", 1, After("minos_spend(ls->L, 2);")),
];

const LIBRARIES: &[Edit] = &[
    Edit("ldump.c", "static void dumpBlock (DumpState *D, const void *b, size_t size) {", 1, After("minos_charge(4);")),
    Edit("lbaselib.c", "if (b_str2int(s, cast_uint(base), &n) == s + l) {", 1, Before("minos_spend(L, l);")),
    Edit("lutf8lib.c", "#define iscontp(p)\tiscont(*(p))", 1, Replace("#define iscontp(p) (minos_charge(1), iscont(*(p)))")),
    Edit("lutf8lib.c", "static const char *utf8_decode (const char *s, l_uint32 *val, int strict) {", 1, After("minos_charge(2);")),
    Edit("lstrlib.c", "char *p = luaL_buffinitsize(L, &b, totallen);", 1, After("minos_spend(L, n / 2);")),
    Edit("lstrlib.c", "if (p != ms->p_end) {", 1, Before("minos_spend(ms->L, 3);")),
    Edit("lstrlib.c", "if (s >= ms->src_end)", 1, Before("minos_spend(ms->L, ep - p);")),
    Edit("lstrlib.c", "if (*(p++) == L_ESC && p < ms->p_end)", 1, Before("minos_charge(1);")),
    Edit("lstrlib.c", "while (++s < ms->src_end) {", 1, After("minos_charge(1);")),
    Edit("lstrlib.c", "len = cast_sizet(ms->capture[l].len);", 1, After("minos_charge(len / 16);")),
    Edit("lstrlib.c", "if (memcmp(init, s2+1, l2) == 0)", 1, Before("minos_charge(4 + (init - s1) / 16 + l2 / 16); if (minos_spent()) return NULL;")),
    Edit("lstrlib.c", "return NULL;  /* not found */", 1, Before("minos_charge(l1 / 16);")),
    Edit("lstrlib.c", "static int nospecials (const char *p, size_t l) {", 1, After("minos_charge(2 * l);")),
    Edit("lstrlib.c", "const char *news = lua_tolstring(L, 3, &l);", 1, After("minos_spend(L, l);")),
    Edit("lstrlib.c", "static void addquoted (luaL_Buffer *b, const char *s, size_t len) {", 1, After("minos_spend(b->L, 8 * len);")),
    Edit("lstrlib.c", "luaL_addsize(&b, cast_uint(nb));", 1, After("minos_spend(L, 30 + 8 * nb);")),
    Edit("lstrlib.c", "luaL_argcheck(L, l == strlen(s), arg,", 1, Before("minos_spend(L, l / 16);")),
    // A format this long is refused, so there is no need to find where its flags end.
    Edit("lstrlib.c", "size_t len = strspn(strfrmt, L_FMTFLAGSF \"123456789.\");", 1, Replace(
        "size_t len = 0; while (len < MAX_FORMAT && strfrmt[len] && strchr(L_FMTFLAGSF \"123456789.\", strfrmt[len])) len++;",
    )),
    Edit("lstrlib.c", "static int digit (int c) {", 1, After("minos_charge(1);")),
    Edit("lstrlib.c", "int opt = *((*fmt)++);", 1, After("minos_spend(h->L, 3);")),
    Edit("lstrlib.c", "luaL_argcheck(L, strlen(s) == len, arg,", 1, Before("minos_spend(L, len / 16);")),
    Edit("lstrlib.c", "size_t len = strlen(data + pos);", 1, After("minos_spend(L, len / 16);")),
];

const REPEATING: &[Edit] = &[
    // The sort pivot and `math.randomseed()` come from here.
    Edit("lauxlib.c", "return luai_makeseed();", 1, Replace("return 0;")),
    // A serial number stands in for each object's address.
    Edit("lobject.h", "struct GCObject *next; lu_byte tt;", 1, Replace("struct GCObject *next; unsigned int serial; lu_byte tt;")),
    Edit("lstate.h", "unsigned int seed;", 1, After("unsigned int serial;")),
    // mlua draws a hash seed of its own from the system, so that one is ignored.
    Edit("lstate.c", "g->seed = seed;", 1, Replace("g->seed = 0; g->serial = L->serial = 2;")),
    Edit("lgc.c", "o->tt = tt;", 1, After("o->serial = ++g->serial;")),
    Edit("ltable.c", "return hashpointer(t, o);", 1, Replace("return hashmod(t, o->serial);")),
    Edit("ltable.c", "return hashpointer(t, p);", 1, Replace("return gnode(t, 0);")),
    Edit("ltable.c", "return hashpointer(t, f);", 1, Replace("return gnode(t, 0);")),
    // A new key may have the address of a dead one in the same chain.
    Edit("ltable.c", "const TValue *n = getgeneric(t, key, 1);", 1, Replace("const TValue *n = getgeneric(t, key, 0); if (isabstkey(n)) n = getgeneric(t, key, 1);")),
    Edit("lapi.c", "case LUA_VLCF: return cast_voidp(cast_sizet(fvalue(o)));", 1, Replace("case LUA_VLCF: return cast_voidp(1);")),
    Edit("lapi.c", "return gcvalue(o);", 1, Replace("return cast_voidp(cast_sizet(gcvalue(o)->serial));")),
    Edit("luaconf.h", "l_sprintf(buff,sz,\"%p\",p)", 1, Replace("l_sprintf(buff,sz,\"0x%08x\",(unsigned)(size_t)(p))")),
    Edit("lstrlib.c", "if (p == NULL) {", 1, Before("char serial[16]; if (p != NULL) { lua_pointer2str(serial, sizeof serial, p); p = serial; form[strlen(form) - 1] = 's'; }")),
    Edit("lstring.c", "unsigned int i = point2uint(str) % STRCACHE_N;", 1, Before("return luaS_newlstr(L, str, strlen(str));")),
    Edit("lobject.c", "static int tostringbuffFloat (lua_Number n, char *buff) {", 1, After("minos_charge(200); n = minos_one_nan(n);")),
    Edit("lstrlib.c", "luaL_checknumber(L, arg)", 5, Replace("(minos_charge(100), minos_one_nan(luaL_checknumber(L, arg)))")),
    Edit("llimits.h", "l_mathop(pow)(a,b)", 1, Replace("(minos_charge(20), minos_pow(a,b))")),
    Edit("lmathlib.c", "#undef PI", 1, Before(
        "#define sin minos_sin\n#define cos minos_cos\n#define tan minos_tan\n#define asin minos_asin\n\
         #define acos minos_acos\n#define atan2 minos_atan2\n#define exp minos_exp\n#define log minos_log\n\
         #define log2 minos_log2\n#define log10 minos_log10\n#define fmod minos_fmod\n",
    )),
];

/// Where C leaves a choice, every platform makes that of x86-64 Linux.
const PORTABLE: &[Edit] = &[
    // As C89, Lua has no `log2`, and reads hexadecimal floats in its own way.
    Edit("luaconf.h", "#define LUA_USE_C89\t/* broadly, Windows is C89 */", 1, Replace("")),
    // It sets the size of a userdata, and what `!` means to `string.pack`.
    Edit("luaconf.h", "#define LUAI_MAXALIGN long double u;", 1, Replace("#define LUAI_MAXALIGN MINOS_ALIGN_16 char u[16];")),
    Edit("lstrlib.c", "*size = sizeof(long);", 2, Replace("*size = 8;")),
    Edit("luaconf.h", "l_sprintf(b,sz,f,(LUAI_UACNUMBER)(n))", 1, Replace("minos_hex_float(b,sz,f,n)")),
];
