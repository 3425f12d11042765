<?php

declare(strict_types=1);

namespace Flow\Tests\Parity;

use Flow\ETL\Functions\Trim\Type as TrimType;
use Flow\ETL\Values\Column\ColumnKind;

/** Calls of the deterministic named functions. A new one is one more row in its family's table. */
final class RandomFunctions
{
    private const NEEDLES = ['', 'a', 'b', ' ', ',', 'ó', "\xff"];
    private const COUNTS = [0, 1, 2, 5, -1, -3, PHP_INT_MAX, PHP_INT_MIN];
    private const ZONES = ['UTC', 'Europe/Warsaw', 'America/St_Johns', '+05:30'];

    /** Each fixes the whole date and time, so parsing never reads the clock. */
    private const FORMATS = ['Y-m-d H:i:s', 'Y-m-d\TH:i:sP', 'd.m.Y H:i:s.u', 'j/n/y G:i', 'D, d M Y h:i A', 'U'];

    public function __construct(
        private readonly Dice $dice,
        private readonly RandomExpressions $expressions,
    ) {}

    public function any(): Part
    {
        return $this->dice->pick([
            $this->choice(...),
            $this->number(...),
            fn() => $this->text(2),
            $this->measure(...),
            $this->time(...),
            $this->nested(...),
        ])();
    }

    public function condition(): Part
    {
        return $this->dice->pick([
            fn() => $this->call($this->text(1), [
                'contains' => [self::NEEDLES],
                'endsWith' => [self::NEEDLES],
                'isEmpty' => [],
                'isUtf8' => [],
                'isNumeric' => [],
                'regexMatch' => [['/^a/', '/b$/i', '/\pL/u']],
            ]),
            fn() => $this->call($this->ref(ColumnKind::Integer), ['isEven' => [], 'isOdd' => []]),
            fn() => $this->call($this->ref(ColumnKind::Date, ColumnKind::DateTime)->then('month'), [
                'equals' => [[2, 3]],
            ]),
        ])();
    }

    private function choice(): Part
    {
        $expressions = $this->expressions;
        $column = $expressions->column();
        [$first, $second] = $this->dice->chance(50)
            ? [$expressions->number(1), $expressions->number($this->dice->between(0, 1))]
            : [Part::ref($column->name()), Part::dsl('lit', $expressions->constant($column))];

        return $this->dice->pick([
            static fn() => Part::dsl('when', $expressions->condition(1), $first, $second),
            static fn() => Part::dsl('when', $expressions->condition(0), $first),
            static fn() => Part::dsl('match_cases', Part::list([
                Part::dsl('match_condition', $expressions->condition(0), $first),
                Part::dsl('match_condition', $expressions->condition(0), $second),
            ])),
            static fn() => Part::dsl('coalesce', $first, $second),
            fn() => Part::dsl($this->dice->pick(['greatest', 'least']), $first, $second),
            static fn() => Part::dsl('optional', $first),
        ])();
    }

    private function number(): Part
    {
        return $this->call($this->expressions->number($this->dice->between(0, 1)), [
            'round' => [[0, 1, 2, 3, -1, 40, -40], [1, 1, 2, 3, 4, 9]],
            'abs' => [],
            'floor' => [],
            'ceil' => [],
            'numberFormat' => [[0, 2]],
        ]);
    }

    private function text(int $depth): Part
    {
        if ($depth === 0 || $this->dice->chance(20)) {
            return (
                $this->dice->chance(90)
                    ? $this->ref(ColumnKind::String, ColumnKind::Binary)
                    : Part::dsl('lit', Part::constant($this->dice->pick(['ΟΔΟΣ', 'İß ǆ', " \0x\t", null])))
            );
        }

        $text = $this->text($depth - 1);

        return (
            $this->dice->chance(20)
                ? $text->then($this->dice->pick(['concat', 'concatWithSeparator']), $this->text(0), $this->ref())
                : $this->call($text, [
                    'lower' => [],
                    'upper' => [],
                    'capitalize' => [],
                    'reverse' => [],
                    'hash' => [],
                    'trim' => [TrimType::cases(), [" \t\n\r\0\x0B", 'ab', 'a..c', 'żć', '']],
                    'strReplace' => [[...self::NEEDLES, ['a', 'b']], ['', 'ba']],
                    'strPad' => [[-1, 1, 6], [' ', 'xy'], [STR_PAD_LEFT, STR_PAD_RIGHT, STR_PAD_BOTH]],
                    'substring' => [self::COUNTS, [null, ...self::COUNTS]],
                    'append' => [[...self::NEEDLES, null]],
                    'stringAfter' => [self::NEEDLES],
                    'truncate' => [self::COUNTS],
                    'regexReplace' => [['/a+/', '/./u'], ['', '<$0>']],
                ])
        );
    }

    private function measure(): Part
    {
        return $this->call($this->text(1), [
            'size' => [],
            'binaryLength' => [],
            'codePointLength' => [],
            'unicodeLength' => [],
            'indexOf' => [self::NEEDLES, [true, false], self::COUNTS],
            'split' => [self::NEEDLES, self::COUNTS],
        ]);
    }

    private function time(): Part
    {
        $dice = $this->dice;
        $moment = $this->ref(ColumnKind::Date, ColumnKind::DateTime);
        $format = $dice->pick(self::FORMATS);
        $parsers = ['toDate' => [[$format], self::ZONES], 'toDateTime' => [[$format], self::ZONES]];

        if ($dice->chance(40)) {
            $moment = Part::dsl('to_timezone', $moment, Part::constant($dice->pick(self::ZONES)));
        }

        return $dice->pick([
            fn() => $this->call(
                $moment,
                $parsers
                + [
                    'dateTimeFormat' => [[...self::FORMATS, 'o-W N z t L e T v']],
                    'modifyDateTime' => [['+1 day', 'last day of next month']],
                ],
            ),
            fn() => $this->call($moment, [
                'dateTrunc' => [['year', 'quarter', 'month', 'week', 'day', 'hour', 'minute', 'second']],
            ]),
            static fn() => $moment->then($dice->pick([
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
            ])),
            fn() => $this->call(
                $moment->then('dateFormat', Part::constant($dice->chance(80) ? $format : 'Y-m-31 H:i:s')),
                $parsers,
            ),
            fn() => $this->call($this->ref(ColumnKind::String, ColumnKind::Integer), $parsers),
        ])();
    }

    private function nested(): Part
    {
        return $this->dice->pick([
            fn() => $this->call($this->ref(ColumnKind::Structure), [
                'arrayGet' => [['id', 'tags', 'tags.?0', '?absent']],
            ]),
            fn() => $this->call(
                $this->ref(ColumnKind::List, ColumnKind::Map, ColumnKind::Structure, ColumnKind::Json),
                [
                    'size' => [],
                    'arrayGet' => [['0', '?1', 'x', '?y']],
                    'arrayKeys' => [],
                    'arrayValues' => [],
                    'arrayReverse' => [],
                    'arrayFilter' => [[null, 1]],
                    'jsonEncode' => [],
                ],
            ),
            fn() => $this->ref(ColumnKind::List)->then('onEach', Part::ref('element')->then('abs')),
            fn() => $this->call(Part::dsl('structure', Part::list([$this->ref(), $this->ref()])), [
                'arrayGet' => [['0', '1']],
                'size' => [],
            ]),
        ])();
    }

    /** @param array<string, list<array>> $methods for each, the choices for each argument */
    private function call(Part $receiver, array $methods): Part
    {
        $method = $this->dice->pick(array_keys($methods));

        return $receiver->then($method, ...array_map(fn(array $choices) => Part::constant($this->dice->pick(
            $choices,
        )), $methods[$method]));
    }

    private function ref(ColumnKind ...$kinds): Part
    {
        return Part::ref($this->expressions->column($kinds)->name());
    }
}
