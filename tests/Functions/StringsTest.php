<?php

declare(strict_types=1);

namespace Flow\Tests\Functions;

use Flow\ETL\Foundation\Exception\InvalidLogicException;
use Flow\ETL\Functions\String\StringStyles;
use Flow\ETL\Functions\Trim\Type as TrimType;

use function Flow\ETL\DSL\capitalize;
use function Flow\ETL\DSL\concat;
use function Flow\ETL\DSL\concat_ws;
use function Flow\ETL\DSL\lit;
use function Flow\ETL\DSL\lower;
use function Flow\ETL\DSL\optional;
use function Flow\ETL\DSL\ref;
use function Flow\ETL\DSL\regex;
use function Flow\ETL\DSL\regex_all;
use function Flow\ETL\DSL\regex_match;
use function Flow\ETL\DSL\regex_match_all;
use function Flow\ETL\DSL\regex_replace;
use function Flow\ETL\DSL\sanitize;
use function Flow\ETL\DSL\size;
use function Flow\ETL\DSL\split;
use function Flow\ETL\DSL\sprintf;
use function Flow\ETL\DSL\substring;
use function Flow\ETL\DSL\upper;
use function Flow\Types\DSL\type_optional;
use function Flow\Types\DSL\type_string;

final class StringsTest extends FamilyTestCase
{
    private const CALLS = [
        'lower' => [],
        'upper' => [],
        'capitalize' => [],
        'ascii' => [],
        'stringFold' => [],
        'stringTitle' => [],
        'stringStyle' => ['snake'],
        'stringNormalize' => [],
        'slug' => [],
        'size' => [],
        'binaryLength' => [],
        'codePointLength' => [],
        'unicodeLength' => [],
        'stringWidth' => [],
        'contains' => ['a'],
        'endsWith' => ['a'],
        'stringContainsAny' => [['a']],
        'stringEqualsTo' => ['a'],
        'indexOf' => ['a'],
        'indexOfLast' => ['a'],
        'stringAfter' => ['a'],
        'stringAfterLast' => ['a'],
        'stringBefore' => ['a'],
        'stringBeforeLast' => ['a'],
        'split' => [','],
        'chunk' => [1],
        'truncate' => [1],
        'trim' => [],
        'collapseWhitespace' => [],
        'append' => ['a'],
        'prepend' => ['a'],
        'ensureStart' => ['a'],
        'ensureEnd' => ['a'],
        'repeat' => [2],
        'reverse' => [],
        'sprintf' => [],
        'strReplace' => ['a', 'b'],
        'sanitize' => [],
        'wordwrap' => [5],
        'strPad' => [5],
        'substring' => [1],
        'regex' => ['/a/'],
        'regexAll' => ['/a/'],
        'regexMatch' => ['/a/'],
        'regexMatchAll' => ['/a/'],
        'regexReplace' => ['/a/', 'b'],
        'stringMatch' => ['/a/'],
        'stringMatchAll' => ['/a/'],
        'isEmpty' => [],
        'isUtf8' => [],
    ];

    public function test_text_beyond_ascii_is_transliterated_by_intl_or_refused_without_it(): void
    {
        $cases = [
            [ref('city')->ascii(), 'Lodz Zolta'],
            [lit('Привет 😀')->ascii(), 'Privet ?'],
            [ref('city')->slug(), 'Lodz-Zolta'],
            [lit('Größe')->slug(locale: 'de'), 'Groesse'],
            [ref('accent')->stringNormalize(), 'éa'],
        ];

        foreach ($cases as [$function, $expected]) {
            extension_loaded('intl')
                ? self::assertSame([$expected], self::resultsOf($function))
                : self::assertFails(
                    InvalidLogicException::class,
                    'intl',
                    static fn() => self::resultsOf(optional($function)),
                );
        }
    }

    protected static function columns(): array
    {
        return [
            'nothing' => [type_optional(type_string()), null],
            'city' => [type_string(), 'Łódź Żółta'],
            'path' => [type_string(), 'a/b/c'],
            'broken' => [type_string(), "Ab\xff\xc3"],
            'accent' => [type_string(), "e\u{301}a"],
            'order' => [type_string(), '12 apples, 45 pears'],
        ];
    }

    protected static function values(): iterable
    {
        yield [lower(ref('city')), 'łódź żółta', 'string'];
        yield [lower('ΟΔΟΣ ΣΑΣΑ'), 'οδος σασα'];
        yield [upper('straße'), 'STRASSE'];
        yield [ref('broken')->lower(), "ab\xff\xc3"];
        yield [ref('broken')->upper(), "AB\xff\xc3"];
        yield [capitalize('éCOLE normale'), 'École Normale'];
        yield [lit('Straße')->stringFold(), 'strasse'];
        yield [lit('élan vITAL')->stringTitle(), 'Élan vITAL'];
        yield [lit('élan vITAL')->stringTitle(true), 'Élan VITAL'];
        yield [lit('XMLHttp request-id')->stringStyle(StringStyles::SNAKE), 'xml_http_request_id'];
        yield [lit('first_name')->stringStyle(lit(StringStyles::CAMEL)), 'firstName'];
        yield [lit('firstName')->stringStyle('kebab'), 'first-name'];
        yield [ref('path')->ascii(), 'a/b/c'];
        yield [lit(' Salt & Pepper! ')->slug('_', 'en_GB'), 'Salt_and_Pepper'];
        yield [lit('5%')->slug('-', 'en', ['en' => ['%' => 'percent']]), '5-percent'];

        yield [size(ref('city')), 10, 'integer'];
        yield [ref('broken')->size(), 4];
        yield [ref('accent')->binaryLength(), 4];
        yield [ref('accent')->codePointLength(), 3];
        yield [ref('accent')->unicodeLength(), 2];
        yield [lit("日本e\u{301}\nab")->stringWidth(), 5];
        yield [ref('path')->isEmpty(), false];
        yield [lit('')->isEmpty(), true];
        yield [ref('broken')->isUtf8(), false];

        yield [ref('city')->contains('dź'), true, 'boolean'];
        yield [ref('city')->contains(ref('nothing')), null, '?boolean'];
        yield [ref('path')->endsWith('/b'), false];
        yield [ref('path')->stringContainsAny(['x', '/c']), true];
        yield [ref('path')->stringContainsAny([]), false];
        yield [lit('1')->stringEqualsTo('1.0'), false];
        yield [ref('city')->indexOf('ó'), 1, '?integer'];
        yield [ref('city')->indexOf('ł', true, 1), 7];
        yield [ref('city')->indexOf('ó', offset: 99), null];
        yield [ref('city')->indexOfLast('ó'), 6];
        yield [ref('broken')->indexOf("\xc3"), 3];
        yield [ref('path')->stringAfter('/'), 'b/c'];
        yield [ref('path')->stringAfterLast('/', true), '/c'];
        yield [ref('path')->stringBefore('/', true), 'a/'];
        yield [ref('path')->stringBeforeLast('/'), 'a/b'];
        yield [ref('path')->stringAfter('x'), 'a/b/c'];

        yield [split(ref('path'), '/'), ['a', 'b', 'c'], 'list<string>'];
        yield [ref('path')->split('/', 2), ['a', 'b/c']];
        yield [ref('city')->chunk(4), ['Łódź', ' Żół', 'ta']];
        yield [substring(ref('city'), 1, 3), 'ódź'];
        yield [ref('city')->substring(-4, -1), 'ółt'];
        yield [ref('city')->substring(PHP_INT_MIN, 1), 'Ł'];
        yield [ref('city')->substring(PHP_INT_MAX), ''];
        yield [ref('broken')->substring(2, 1), "\xff"];
        yield [ref('city')->truncate(8), 'Łódź...'];
        yield [ref('city')->truncate(2), 'Łó'];
        yield [ref('city')->truncate(10), 'Łódź Żółta'];
        yield [lit(" a\n")->trim(), 'a'];
        yield [lit('..a..')->trim(TrimType::LEFT, '.'), 'a..'];
        yield [lit('x123')->trim(TrimType::RIGHT, '0..9'), 'x'];
        yield [lit('«°C»')->trim(characters: '«»'), '°C'];
        yield [lit(" a \t\n b ")->collapseWhitespace(), 'a b'];

        yield [concat(ref('path'), ref('nothing'), ref('int'), true), 'a/b/c7true', 'string'];
        yield [ref('nothing')->concat(null), ''];
        yield [concat_ws('-', ref('int'), ref('nothing'), '', 1.5), '7--1.5', 'string'];
        yield [ref('path')->concatWithSeparator(ref('nothing'), 'x'), null];
        yield [ref('path')->append('>')->prepend('<'), '<a/b/c>'];
        yield [ref('path')->ensureStart('/')->ensureEnd('/c'), '/a/b/c'];
        yield [lit('//a')->ensureStart('/')->ensureEnd('.x'), '/a.x'];
        yield [lit('ab')->repeat(2), 'abab'];
        yield [lit('ab')->repeat(-1), ''];
        yield [ref('accent')->reverse(), "ae\u{301}"];
        yield [ref('broken')->reverse(), "\xc3\xffbA"];
        yield [sprintf('%03d %s', ref('int'), ref('path')), '007 a/b/c'];
        yield [lit('%s')->sprintf(ref('nothing')), null];
        yield [ref('path')->strReplace('/', '::'), 'a::b::c'];
        yield [ref('path')->strReplace(['a', 'b'], ['1']), '1//c'];
        yield [sanitize(ref('city'), '#', 2), 'Łó########'];
        yield [ref('path')->sanitize(skipCharacters: 5), '*****'];
        yield [ref('city')->wordwrap(5), "Łódź\nŻółta"];
        yield [ref('city')->wordwrap(3, '|', true), 'Łód|ź|Żół|ta'];
        yield [ref('path')->strPad(8, 'xy'), 'a/b/cxyx'];
        yield [ref('path')->strPadLeft(6), ' a/b/c'];
        yield [ref('path')->strPadRight(2), 'a/b/c'];
        yield [ref('path')->strPadBoth(8, '*'), '*a/b/c**'];

        yield [regex('/(\d+) (\w+)/', ref('order')), ['12 apples', '12', 'apples'], '?list<string>'];
        yield [
            ref('order')->regex('/(?<n>\d+)/', offset: 3),
            [0 => '45', 'n' => '45', 1 => '45'],
            '?map<string, string>',
        ];
        yield [ref('order')->regex('/p+/', PREG_OFFSET_CAPTURE), [['pp', 4]]];
        yield [ref('order')->regex('/x/'), null];
        yield [regex_all('/(\d)\d/', ref('order')), [['12', '45'], ['1', '4']]];
        yield [ref('order')->regexAll('/(\d)\d/', PREG_SET_ORDER), [['12', '1'], ['45', '4']]];
        yield [ref('order')->regexAll('/x/'), null];
        yield [regex_match('/^\d+/', ref('order')), true];
        yield [ref('order')->regexMatch('/\d/', offset: 99), false];
        yield [regex_match_all('/x/', ref('order')), false];
        yield [regex_replace('/\d+/', '<$0>', ref('order'), 1), '<12> apples, 45 pears'];
        yield [ref('order')->regexReplace('/\D+/', ''), '1245'];
        yield [ref('order')->stringMatch('/(x)?(\d)/'), ['1', null, '1']];
        yield [ref('order')->stringMatchAll('/\d+/'), [['12'], ['45']]];
        yield [ref('order')->stringMatchAll('/x/'), []];
    }

    protected static function badValues(): iterable
    {
        yield [ref('path')->split(''), 'The separator is empty'];
        yield [ref('path')->chunk(0), 'at least 1'];
        yield [ref('path')->repeat(PHP_INT_MAX), '1 GiB'];
        yield [ref('path')->wordwrap(0), 'a width of at least 1'];
        yield [ref('path')->strReplace('a', ['b']), 'needs a list'];
        yield [ref('path')->trim(characters: 'z..a'), 'range'];
        yield [ref('path')->stringStyle(ref('path')), 'no string style "a/b/c"'];
        yield [sprintf('%s %s', ref('int')), 'must contain 2 items'];
        yield [ref('broken')->ascii(), 'not valid UTF-8'];
        yield [ref('broken')->stringNormalize(), 'not valid UTF-8'];
        yield [ref('broken')->regexMatch('/a/u'), 'Malformed UTF-8'];
        yield [ref('broken')->regexAll('/a/u'), 'Malformed UTF-8'];
        yield [ref('broken')->regexReplace('/a/u', ''), 'Malformed UTF-8'];
        yield [ref('path')->regex('/(/'), 'missing closing parenthesis'];
    }

    protected static function badPlans(): iterable
    {
        foreach (self::CALLS as $method => $arguments) {
            yield [
                static fn() => ref('int')->{$method}(...$arguments),
                "{$method}() needs text, but got int (integer)",
            ];
        }

        yield [static fn() => ref('path')->strPad(5, ''), 'not empty'];
        yield [static fn() => ref('path')->strPad(5, ' ', 9), 'STR_PAD_LEFT'];
        yield [static fn() => ref('path')->stringStyle('gothic'), 'Choose one of'];
    }

    protected static function nullForNull(): iterable
    {
        foreach (self::CALLS as $method => $arguments) {
            yield static fn($null) => $null->{$method}(...$arguments);
        }
    }
}
