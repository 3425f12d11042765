<?php

declare(strict_types=1);

namespace Flow\Tests\Cluster\Expressions;

use DateTimeImmutable;
use Flow\ETL\Functions\Arrays\Field;
use Flow\ETL\Functions\Arrays\Items;
use Flow\ETL\Functions\Expressions;
use Flow\ETL\Functions\Number\NumberInText;
use Flow\ETL\Functions\ScalarFunction;
use Flow\ETL\Functions\Time\Dates;
use Flow\ETL\Functions\Time\DateUnit;
use Flow\ETL\Functions\Trim\Type as TrimType;
use Flow\ETL\Planning\Sets\CommonColumns;
use Flow\ETL\Planning\Sets\SetKind;
use Flow\ETL\Runtime\Spark\Sql\ScalarSql;
use Flow\ETL\Values\SortOrder;

use function Flow\ETL\DSL\coalesce;
use function Flow\ETL\DSL\concat;
use function Flow\ETL\DSL\concat_ws;
use function Flow\ETL\DSL\greatest;
use function Flow\ETL\DSL\least;
use function Flow\ETL\DSL\lit;
use function Flow\ETL\DSL\match_cases;
use function Flow\ETL\DSL\match_condition;
use function Flow\ETL\DSL\not;
use function Flow\ETL\DSL\optional;
use function Flow\ETL\DSL\ref;
use function Flow\ETL\DSL\structure;
use function Flow\ETL\DSL\to_timezone;
use function Flow\ETL\DSL\when;
use function Flow\Types\DSL\type_binary;
use function Flow\Types\DSL\type_datetime;
use function Flow\Types\DSL\type_decimal;

/** Expressions by the table of `Samples` that they read. A name that ends in 2 is the second of a pair. */
final class ScalarCases
{
    public const TABLES = ['numbers', 'texts', 'spellings', 'moments', 'others'];

    /** @return list<string> the names of the functions that it is made of */
    public static function names(ScalarFunction $bound): array
    {
        return [
            (string) ScalarSql::name($bound),
            ...array_merge(...array_map(self::names(...), array_values($bound->children()))),
        ];
    }

    /** @return list<ScalarFunction> the first case of each function */
    public static function firsts(string $table): array
    {
        [$schema, $seen, $firsts] = [Samples::{$table}()->schema(), [], []];

        foreach (self::{$table}() as $case) {
            $new = array_diff(self::names(Expressions::bind($case, $schema)), $seen);
            [$seen, $firsts] = $new === [] ? [$seen, $firsts] : [[...$seen, ...$new], [...$firsts, $case]];
        }

        return $firsts;
    }

    /** @return list<ScalarFunction> */
    public static function numbers(): array
    {
        [$i, $f, $d, $w, $n, $b] = array_map(ref(...), ['i', 'f', 'd', 'w', 'n', 'b']);
        $quotient = $i->divide(ref('i2'));
        $cases = [
            $b->and(ref('b2')),
            $b->or(ref('b2')),
            not($b),
            $b->isTrue(),
            $b->isFalse(),
            $f->isNull(),
            $f->isNotNull(),
            $b->lessThan(ref('b2')),
            when($b, $i, $d),
            when($b, lit(0.0), lit(-0.0)),
            when($b, null),
            match_cases([match_condition($b, $f), match_condition(ref('b2'), $i)], 0.5),
            coalesce($i, ref('i2'), 0),
            coalesce($d, $w),
            coalesce($f),
            ref('i2')->notEquals(0)->and($quotient->greaterThan(1))->and($quotient->lessThan(5)),
            ref('i2')->equals(0)->or($quotient->greaterThan(1))->or($quotient->lessThan(-5))->or($b),
            when(ref('i2')->notEquals(0), $quotient->plus($quotient)),
            coalesce(when(ref('i2')->equals(0), 0.0), $quotient),
            when($i->greaterThan(5)->and($i->lessThan(3)), lit(1)->divide(0)),
            $i->between(-1, 2),
            $i->isIn([1, -7]),
            $i->isIn([1, null]),
            $i->isIn([]),
            $i->isIn(range(-20, 20)),
            $d->isIn([2.5, 1, 0.001]),
            $b->isIn([true]),
            $f->isIn([0.0, NAN]),
            $f->isIn([-0.0, NAN, INF, ...array_map(floatval(...), range(1, 12))]),
            $d->lessThan(2.505),
            $d->equals(2.5),
            lit(1)->lessThan($d),
            $w->greaterThan(1.0e-20),
            $f->greaterThan(0),
            $f->equals(-0.0),
            $i->same(null),
            $i->same($f),
            lit(null)->equals(null),
            greatest($f, ref('f2')),
            least($i, ref('i2'), 3),
            greatest($d, $w),
            least($b),
            $i->mod(3),
            $i->mod(ref('i2')),
            $i->isEven(),
            $i->isOdd(),
            $d->power(2),
            $d->multiply(lit(1)->minus(ref('d2')))->multiply(lit(1)->plus($d)),
            $f->plus(ref('f2'))->plus(0.3),
            $f->plus(ref('f2')->plus(0.3)),
            $f->multiply(ref('f2'))->multiply(0.3),
            $f->multiply(ref('f2')->multiply(0.3)),
            optional($quotient),
            optional($i->plus(ref('i2'))),
            optional($i->minus(ref('i2'))),
            optional($i->multiply(ref('i2'))),
            optional($f->divide(ref('f2'))),
            optional($b),
            $d->divide(ref('d2'), 2),
            $d->divide(8, 0),
            $d->divide(ref('i2'), 5),
            $d->divide(ref('w2'), 13),
            optional($w->cast(type_decimal(20, 4)))->divide(ref('d2'), 2),
            ...array_map(lit(...), [null, true, PHP_INT_MIN, 0.1, -0.0, 5e-324, NAN, -INF]),
            lit('1.50')->cast(type_decimal(5, 2)),
            self::widened(),
            $i->cast('string'),
            $d->cast('string'),
            $n->cast('string'),
            $b->cast('string'),
            $f->cast('int'),
            $w->cast(type_decimal(10, 2)),
        ];

        foreach ([$i, $f, $d, $w, $n] as $x) {
            array_push(
                $cases,
                $x->abs(),
                $x->floor(),
                $x->ceil(),
                $x->round(0),
                $x->round(2),
                $x->round(15),
                $x->round(0, PHP_ROUND_HALF_EVEN),
            );
        }

        foreach ([$i, $f, $d, $w, $n, $b] as $x) {
            foreach (['int', 'float', 'bool', type_decimal(10, 2), type_decimal(19, 4)] as $type) {
                $cases[] = optional($x->cast($type));
            }
        }

        foreach (['i i2', 'f f2', 'i f2', 'f i2', 'd d2', 'd i2', 'd f2', 'w w2', 'w n2', 'n w2', 'n i2'] as $pair) {
            [$left, $right] = explode(' ', $pair);

            foreach ([
                'equals',
                'notEquals',
                'lessThan',
                'greaterThanEqual',
                'same',
                'notSame',
                'plus',
                'minus',
                'multiply',
                'divide',
            ] as $method) {
                $cases[] = ref($left)->{$method}(ref($right));
            }
        }

        return $cases;
    }

    /** @return list<ScalarFunction> */
    public static function texts(): array
    {
        [$s, $other] = [ref('s'), ref('s2')];
        $patterns = [
            '/a.*b/',
            '/^.$/',
            '/^..$/s',
            '/b$/',
            '/^$/',
            '/AB|ż/i',
            '~^\s+\S~',
            '/[^a-z,]{2,}/',
            '#(a|B)?(?:b,)#',
            '/\W\w*?\d?/',
            '/[ż]/',
            '/\%_\\\\\.\*/',
            '/a.b/',
            '/[-a\]]+$/',
            '//',
            '/a b/i',
            "/\xe5/i",
        ];

        return [
            $s->equals($other),
            $s->lessThan($other),
            $s->same($other),
            ref('x')->greaterThan(ref('x2')),
            $s->equals(ref('x2')),
            $s->isIn(['', 'żółć', "\xc5"]),
            $s->stringEqualsTo($other),
            greatest($s, $other),
            $s->startsWith($other),
            $s->endsWith($other),
            $s->contains($other),
            ref('x')->contains($other),
            $s->startsWith('%'),
            $s->contains('_'),
            $s->isEmpty(),
            $s->isUtf8(),
            concat($s, '-', $other, ref('id')),
            concat_ws($other, $s, null, 'x'),
            concat_ws($other),
            $s->append($other),
            $s->prepend($other),
            $s->lower(),
            $s->upper(),
            $s->size(),
            $s->binaryLength(),
            $s->codePointLength(),
            $s->collapseWhitespace(),
            $s->trim(),
            $s->trim(TrimType::LEFT, 'a'),
            $s->trim(TrimType::RIGHT, ' ,'),
            $s->trim(characters: ''),
            $s->strPadLeft(5, 'ż-'),
            $s->strPadRight(4),
            $s->strPadLeft(-1),
            $s->substring(1),
            $s->substring(0, 2),
            $s->substring(-3, 2),
            $s->substring(1, -1),
            $s->substring(-99, 2),
            $s->substring(-3, -1),
            $s->substring(2, 0),
            $s->substring(PHP_INT_MAX, PHP_INT_MAX),
            $s->substring(0, -99),
            $s->strReplace($other, '$1\\'),
            $s->strReplace('a', $other),
            $s->split(','),
            $s->split('ab', 2),
            $s->split('.'),
            $s->split("\xc5", 1),
            $s->stringBefore('ab'),
            $s->stringBeforeLast('a', true),
            $s->stringAfter("\xc5"),
            $s->stringAfter('a', true),
            $s->stringAfterLast('ab'),
            $s->stringAfter(''),
            $s->cast(type_binary()),
            ref('x')->cast('string'),
            lit("\xff\0ż"),
            lit("a\0\nż"),
            lit("\xff")->cast(type_binary()),
            lit(''),
            $s->regexMatchAll('/a/'),
            ...array_map($s->regexMatch(...), $patterns),
            ...array_map(static fn(string $text) => concat(
                lit($text),
                ref('h')->equals($text),
                ref('h')->strReplace($text, "<{$text}>"),
                ref('h')->stringBefore($text),
                ref('h')->trim(characters: $text),
            ), Samples::HOSTILE),
            array_reduce(range(1, 12), static fn($text) => $text->lower()->substring(-9, -1)->append('A'), $s),
        ];
    }

    /** @return list<ScalarFunction> */
    public static function spellings(): array
    {
        $types = ['int', 'float', 'bool', type_decimal(10, 2), type_decimal(38, 0), type_decimal(38, 38)];

        return [
            ref('s')->isNumeric(),
            new NumberInText(ref('s'), 'sum()'),
            ref('s')->greaterThan(1),
            ref('s')->equals(7),
            ...array_map(static fn($type) => optional(ref('s')->cast($type)), $types),
            ...array_map(ref('s')->cast(...), $types),
        ];
    }

    /** @return list<ScalarFunction> */
    public static function moments(): array
    {
        $cases = [
            ref('d')->lessThan('1582-10-15'),
            ref('t')->greaterThan('2024-01-31 13:14:15.000015'),
            ref('d')->equals(ref('t2')),
            ref('z')->lessThan(ref('t2')),
            ref('d')->lessThan(ref('z2')),
            ref('d')->isIn(['0001-01-01']),
            least(ref('t'), ref('t2')),
            lit(new DateTimeImmutable('1000-01-01 12:00:00.5 UTC')),
            lit('1000-01-01')->cast('date'),
            to_timezone(ref('t'), 'America/New_York')->hour(),
            to_timezone(ref('d'), 'Asia/Tokyo'),
            Dates::sameClockIn(ref('t'), type_datetime('Europe/Warsaw')),
            ref('d')->cast(type_datetime('America/Sao_Paulo')),
            ref('t')->dateFormat("'\${\\e\\n\\v:\\H} ż"),
        ];

        foreach (array_map(ref(...), ['d', 't', 'z', 'o']) as $x) {
            array_push(
                $cases,
                ...array_map(static fn($part) => $x->{$part}(), [
                    'year',
                    'quarter',
                    'month',
                    'week',
                    'day',
                    'dayOfWeek',
                    'dayOfYear',
                    'hour',
                    'minute',
                    'second',
                ]),
                ...array_map($x->dateTrunc(...), [
                    'year',
                    'quarter',
                    'month',
                    'week',
                    'day',
                    'hour',
                    'minute',
                    'second',
                ]),
                ...array_map(static fn($unit) => $x->dateAdd(ref('i2'), $unit->value), DateUnit::cases()),
                ...array_map(static fn($unit) => $x->dateDiff(ref("{$x->name()}2"), $unit->value), DateUnit::cases()),
                ...array_map($x->modifyDateTime(...), ['+1 day', '-1 month', '2 hours', '+0 weeks']),
                ...array_map($x->cast(...), ['date', 'datetime', 'int', 'float']),
                ...[$x->toDate(), $x->dateTimeFormat(), $x->dateFormat('n j M F D l G h g A v u')],
            );
        }

        return $cases;
    }

    /** @return list<ScalarFunction> */
    public static function others(): array
    {
        [$l, $r] = [ref('l'), ref('r')];

        return [
            $l,
            $r,
            $l->size(),
            $l->isEmpty(),
            $l->isNull(),
            $l->arrayGet('?2'),
            $l->arrayFilter(null),
            coalesce($l, ref('l2')),
            when($l->isNull(), $r, ref('r2')),
            $l->onEach(ref('element')->multiply(2)),
            $l->onEach(Items::listOf('list()', [ref('element'), 5])->onEach(ref('element')->plus(1))),
            $r->arrayGet('a`b'),
            $r->arrayGet(':p1.n'),
            $r->arrayGet("it's.?0"),
            new Field($r, 1),
            structure(['x y' => $l, '-- ' => lit(null), 'r' => $r]),
            Items::listOf('list()', [ref('id'), null]),
            lit([1, 2]),
            lit(['a']),
            ref('u')->equals('ff000000-0000-4000-8000-000000000000'),
            ref('e')->equals(SortOrder::ASC),
            ref('t')->greaterThan('12:00:00'),
            ...array_merge(...array_map(static fn($name) => [
                ref($name)->equals(ref("{$name}2")),
                coalesce(ref($name), ref("{$name}2")),
            ], ['u', 't', 'j', 'e', 'z'])),
            ref('u')->lessThan(ref('u2')),
        ];
    }

    /** What `union()` makes of integers beside floats. No verb gives it by itself. */
    private static function widened(): ScalarFunction
    {
        $columns = new CommonColumns(SetKind::union);

        return (fn() => $this->exactFloat(ref('i')))->call($columns);
    }
}
