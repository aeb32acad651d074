/* The tree that each construct gives, in the notation of render.h, and the cause of each error. */
#include "parse.h"
#include "render.h"

static void expect(const char *source, const char *tree) {
    sh_script script = parse(source);
    if (script.status != PARSE_OK)
        fail_msg("%s: %s", source, script.error);
    char rendered[512] = "";
    FILE *out = fmemopen(rendered, sizeof rendered, "w");
    render_nodes(out, script.commands);
    fclose(out);
    assert_string_equal(rendered, tree);
}

static void refuse(const char *source, const char *cause, uint32_t offset) {
    sh_script script = parse(source);
    if (script.status != PARSE_SYNTAX || !strstr(script.error, cause) ||
        script.error_offset != offset)
        fail_msg("%s: got \"%s\" at %u", source, script.error ? script.error : "",
                 script.error_offset);
}

static void words(void **state) {
    (void)state;
    expect("a  b\tc", "(a,b,c)");
    expect("a 'b c' \"d\" e\\ f \"\"", "(a,'b c','d',e' 'f,'')");
    expect("r\"m\" a#b #c", "(r'm',a#b)");
    expect("a \"\\$b \\c \\\" \\\\\"", "(a,'$b \\c \" \\')");
    expect("a \"$b\" \"c$d\" $\"e\" $ \"$\"", "(a,<\"$b>,'c'<\"$d>,'e',$,'$')");
    expect("$'\\x65\\143h\\u006f' $'a\\0b'c $'\\'\\q\\cI\\u00e9'", "('echo','a'c,''\\q\té')");
    expect("a b\\", "(a,b'\\')");
    expect("a if then } ]]", "(a,if,then,},]])");
    expect("x=1 if", "(=x=1,if)");
    expect("\uFEFFa\r\nb c\r\n", "(\uFEFFa\r)(b,c\r)");
    expect("a \\\r\nb", "(a,'\r')(b)");
}

static void continuations(void **state) {
    (void)state;
    expect("r\\\nm a\\\nb \\\n c", "(rm,ab,c)");
    expect("a &\\\n& b |\\\n| c", "(chain {(a)&&(b)||(c)})");
    expect("i\\\nf a; then b; f\\\ni", "(if(clause {(a)} {(b)}))");
    expect("a $\\\n(b) $c\\\nd ${\\\ne\\\n:\\\n-f}", "(a,<run (b)>,<$cd>,<$e:-f>)");
    expect("x\\\n=1 2\\\n>\\\n>a", "(=x=1 2>>a)");
    expect("a # b \\\nc", "(a)(c)");
    expect("a 'b\\\nc' \"d\\\ne\"", "(a,'b\\\nc','de')");
}

static void assignments(void **state) {
    (void)state;
    expect("a=1 b+=2 c d=3", "(=a=1,=b+=2,c,d=3)");
    expect("a[1 + $b]=c", "(=a[1 + <$b>]=c)");
    expect("a['$(b)']=c", "(=a[<\"run (b)>]=c)");
    expect("a=(b # c\n [1]=d $(e))", "(=a=<array b,=[1]=d,<run (e)>>)");
    expect("declare -a a=(b) c[$d]=e f", "(declare,-a,=a=<array b>,=c[<$d>]=e,f)");
    expect("declare a[b; c; ]=d", "(declare,a[b)(c)(]=d)");
    expect("x=1 >f a[b; c; ]=d", "(=x=1,a[b 1>f)(c)(]=d)");
    expect(">f a=1 b", "(=a=1,b 1>f)");
    expect("'a'=1", "('a'=1)");
}

static void parameters(void **state) {
    (void)state;
    expect("a $1$b_2$@ $10 ${10}", "(a,<$1><$b_2><$@>,<$1>0,<$10>)");
    expect("a ${b:-c d} ${b=} ${b:+$c} ${b?c}", "(a,<$b:-c d>,<$b=>,<$b:+<$c>>,<$b?c>)");
    expect("a \"${b:-c}\" \"${b#c*}\" \"${b%%\"c\"}\"", "(a,<\"$b:-'c'>,<\"$b#c*>,<\"$b%%'c'>)");
    expect("a ${b/c/d} ${b//c} ${b//$c/} ${b/#c/d}", "(a,<$b/c,d>,<$b//c>,<$b//<$c>,>,<$b/#c,d>)");
    expect("a ${#} ${#b[@]} ${##} ${#-1} ${!b} ${!}",
           "(a,<$#>,<$b[@] len>,<$# len>,<$#-1>,<$b ref>,<$!>)");
    expect("a ${b:1:$c} ${b@P} ${b^^}", "(a,<$b:'1:'<\"$c>>,<$b@P>,<$b other ^^>)");
    expect("a ${b:-{c}d}", "(a,<$b:-{c>d})");
    expect("a ${b:-'$(c)'} \"${b:-'$(c)'}\"", "(a,<$b:-'$(c)'>,<\"$b:-'''<\"run (c)>'''>)");
    expect("a \"${b:-$'\\x24(c)'}\" ${!b@P}", "(a,<\"$b:-<\"unparsed>>,<\"unparsed>)");
    expect("a ${b:-<(c)} ${b[$(c)]}", "(a,<$b:-<in (c)>>,<$b[<run (c)>]>)");
}

static void substitutions(void **state) {
    (void)state;
    expect("a $(b; c) $() <(d)e >(f)", "(a,<run (b)(c)>,<run >,<in (d)>e,<out (f)>)");
    expect("a $(case b in c) d;; esac) $(e # )\n)",
           "(a,<run (case b {(clause c {(d)})})>,<run (e)>)");
    expect("a `b \\`c\\`` \"`d \\\"e\\\"`\"", "(a,<run (b,<run (c)>)>,<\"run (d,'e')>)");
    expect("a `(` `b`; c", "(a,<unparsed>,<run (b)>)(c)");
    expect("a ${ b; }c", "(a,<run (b)>c)");
    expect("a $((1 + (2) * $(b))) $[c[1]]", "(a,<sum '1 + (2) * '<\"run (b)>>,<sum 'c[1]'>)");
    expect("a $((b); (c))", "(a,<run (subshell {(b)})(subshell {(c)})>)");
    expect("((a); (b))", "(subshell {(subshell {(a)})(subshell {(b)})})");
    expect("((a < 1)) >b", "((( 'a < 1' 1>b)");
}

static void redirections(void **state) {
    (void)state;
    expect("a <b >c >>d <>e >|f &>g &>>h <<<i", "(a 0<b 1>c 1>>d 0<>e 1>f 1&>g 1&>h 0<<<i)");
    expect("a 2>&1 b2>c 3<&- {d}>e 4 >f", "(a,b2,4 2>&1 1>c 3<&- -1>e 1>f)");
    expect(">&-a b", "(a,b 1>&-)");
    expect("a 2<(b) 99999999999>c", "(a,2<in (b)>,99999999999 1>c)");
    expect("while a; do b; done<c", "(while {(a)} {(b)} 0<c)");
}

static void heredocs(void **state) {
    (void)state;
    expect("a <<E; b <<'F'\n'$(c)' \\$d\nE\n$(e)\nF\nf",
           "(a 0<<'''<\"run (c)>'' $d\n')(b 0<<'$(e)\n')(f)");
    expect("a <<-E\n\tb\n\t\tc\n\tE", "(a 0<<'b\nc\n')");
    expect("a <<E\nE\\\n\nb", "(a 0<<'')(b)");
    expect("a <<E\nb\\\nE\nE", "(a 0<<'bE\n')");
    expect("a <<\\E\nb\\\nE\nc", "(a 0<<'b\\\n')(c)");
    expect("a <<E\"\"F |\n$b\nEF\nc", "(pipe {(a 0<<'$b\n')(c)})");
    expect("a <<$b\nc\n$b", "(a 0<<'c\n')");
    expect("a <<E $(b <<F\n)\nF\n)\nc\nE", "(a,<run (b 0<<')\n')> 0<<'c\n')");
    expect("a <<E\r\nb\r\nE\r\nc\r\n", "(a 0<<'b\r\n')(c\r)");
    expect("a <<E\n$(\nE", "(a 0<<<\"unparsed>)");
}

static void lists(void **state) {
    (void)state;
    expect("", "");
    expect("\n# a\n", "");
    expect("a; b & c\n\nd &", "(a)&(b)(c)&(d)");
    expect("a &&\n b | c |& d || ! e &", "&(chain {(a)&&(pipe {(b)(c)(d)})!||(e)})");
    expect("time -p ! a | time b", "!(pipe {(a)(time,b)})");
    expect("! ! a; !; time", "(a)!()()");
    expect("time -o a b", "(time,-o,a,b)");
}

static void compounds(void **state) {
    (void)state;
    expect("{ a; (b) }", "(group {(a)(subshell {(b)})})");
    expect("if a; then b; elif c\nthen d; else e; fi",
           "(if(clause {(a)} {(b)})(clause {(c)} {(d)})(clause {(e)}))");
    expect("until a; do b; done", "until(while {(a)} {(b)})");
    expect("for a in do b\ndo c; done", "(for a,do,b {(c)})");
    expect("for a do b; done; for a in; { b; }", "args(for a {(b)})(for a {(b)})");
    expect("select a\nin b; do c; done", "select(for a,b {(c)})");
    expect("for ((;a;)) { b; }", "(for(( ';a;' {(b)})");
    expect("case in in\n(esac|if) a;& b) ;;& c) d\nesac",
           "(case in {falls(clause esac,if {(a)})falls(clause b)(clause c {(d)})})");
    expect("f ( )\n{ a; } >b; function g (c)",
           "(function f {(group {(a)} 1>b)})(function g {(subshell {(c)})})");
    expect("coproc a b; coproc c { d; }", "&(subshell {(a,b)})&(subshell {(test c)(group {(d)})})");
    expect("[[ ! -f a && (b < c ||\n $d -eq 1) ]]", "(test -f,a,b,c,<$d>,-eq,1)");
    expect("[[ a =~ ^(b c|$(d))|e && f == @(g|h) ]]", "(test a,=~,^(b c|<run (d)>)|e,f,==,@(g|h))");
}

static void what_bash_reads_twice(void **state) {
    (void)state;
    expect("a \"${b:-\"$\"(c)}\" \"${b:-\"$\\(c)\"}\"", "(a,<\"unparsed>,<\"unparsed>)");
    expect("a \"${b:-\"$c\"d}\" \"${b:-\"$c\"}\"", "(a,<\"$b: other <\"$c>'d'>,<\"$b:-<\"$c>>)");
    expect("a {$,b}{c@P} ${(e)b}", "(a,<\"unparsed>,<\"unparsed>)");
    expect("a $b{c,d} {$b,c}d", "(a,<$b other >{c,d},{<$b other >,c}d)");
    expect("a ${b}{c,d} $b{,.c} {$b,c}/d", "(a,<$b>{c,d},<$b>{,.c},{<$b>,c}/d)");
    expect("a=([<(b)])", "(=a=<array [<in (b)>]>)");
    expect("a \"`b \"{c,d}\"`\" \"${b:-\"{c..d}\"}\" $b{-1..1}",
           "(a,<\"unparsed>,<\"unparsed>,<$b other >{-1..1})");
    expect("((a <<<b) )", "(subshell {(subshell {(a 0<<<b)})})");
    refuse("\"$(a=(b\\ c))\"", "backslash", 7);
    refuse("((${a:-)); b; #}))", "unpaired", 2);
    refuse("a $[${b:-]; c; #}]", "unpaired", 4);
    refuse("a $(($(case b in b) ;; esac); c))", "unpaired", 5);
    refuse("a $((b #(\n) ))", "ambiguous", 7);
    refuse("((a <<E\nb\nE\n) )", "ambiguous", 5);
    refuse("a {b['$(c)']}>d", "plain subscript", 2);
}

static void errors(void **state) {
    (void)state;
    refuse("a 'b", "' is not", 2);
    refuse("a \"b", "\" is not", 2);
    refuse("a `b", "` is not", 2);
    refuse("a $'b", "$' is not", 3);
    refuse("a $(b", "substitution", 5);
    refuse("a ${b", "bracket", 4);
    refuse("a=(b", "array", 2);
    refuse("a >", "no target", 3);
    refuse("a > #b", "no target", 4);
    refuse("a <<E\nb", "no line", 6);
    refuse("a <<E", "no line", 5);
    refuse("$(a <<E\nE)\nE\n)", "to itself", 8);
    refuse("a <<$(b)\n$(b)", "plain text", 4);
    refuse("a @(b)", "Extended globs", 3);
    refuse("a b=(c)", "( is out", 4);
    refuse("a b() { c; }", "function's name", 6);
    refuse("fi", "reserved word", 0);
    refuse("{ a }", "ends before", 5);
    refuse("a; ; b", "; or", 3);
    refuse("a;; b", "case item", 1);
    refuse("| a", "nothing before", 0);
    refuse("a )", ") is out", 2);
    refuse("(a) b", "word is out", 4);
    refuse("a | ! b", "reserved word", 4);
    refuse("[[ a b ]]", "word is out", 5);
    refuse("[[ a", "not closed", 4);
    refuse("for ((a)); do b; done", "three", 4);
    refuse("if a; then\r\nb\r\nfi\r\n", "ends before", 19);
}

static void a_nul_is_refused_wherever_it_stands(void **state) {
    (void)state;
    const char source[] = "a 'b' \"c\" $'d' `e` ${f:-g} $((1)) <<E <<'F' # h\ni\nE\nj\nF\n[[ k ]]";
    assert_int_equal(parse(source).status, PARSE_OK);
    for (size_t at = 0; at < strlen(source); at++) {
        char damaged[sizeof source];
        memcpy(damaged, source, sizeof source);
        damaged[at] = '\0';
        assert_int_equal(parse_bytes(damaged, strlen(source), 0).status, PARSE_SYNTAX);
    }
    sh_script script = parse_bytes("a 'b\0'", 6, 0);
    assert_string_equal(script.error, "The command holds a NUL byte.");
    assert_int_equal(script.error_offset, 4);
}

static void flags_and_offsets(void **state) {
    (void)state;
    static const struct {
        unsigned flags, start, end;
    } expected[] = {{0, 0, 1},
                    {WORD_GLOB | WORD_TILDE, 2, 5},
                    {WORD_BRACE, 6, 11},
                    {WORD_QUOTED, 12, 17},
                    {WORD_QUOTED | WORD_UNKNOWN, 18, 21},
                    {WORD_UNKNOWN, 22, 23},
                    {WORD_PARTS, 24, 30}};
    const sh_word *word = parse("a ~/* {b,c} '*{~' \"\xff\" \xfe `d e`f").commands->words;
    for (size_t i = 0; i < sizeof expected / sizeof *expected; i++) {
        word = i ? word->next : word;
        assert_int_equal(word->flags, expected[i].flags);
        assert_int_equal(word->start, expected[i].start);
        assert_int_equal(word->end, expected[i].end);
    }
    const sh_word *in_backquotes = word->parts->body->words;
    assert_int_equal(in_backquotes->start, 24);
    assert_int_equal(in_backquotes->end, 29);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(words),
        cmocka_unit_test(continuations),
        cmocka_unit_test(assignments),
        cmocka_unit_test(parameters),
        cmocka_unit_test(substitutions),
        cmocka_unit_test(redirections),
        cmocka_unit_test(heredocs),
        cmocka_unit_test(lists),
        cmocka_unit_test(compounds),
        cmocka_unit_test(what_bash_reads_twice),
        cmocka_unit_test(errors),
        cmocka_unit_test(a_nul_is_refused_wherever_it_stands),
        cmocka_unit_test(flags_and_offsets),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
