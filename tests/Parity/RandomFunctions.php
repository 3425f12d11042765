<?php

declare(strict_types=1);

namespace Flow\Tests\Parity;

use Closure;
use Flow\ETL\Foundation\Calculator\Rounding;
use Flow\ETL\Functions\ArrayExpand\ArrayExpand;
use Flow\ETL\Functions\Between\Boundary;
use Flow\ETL\Functions\String\StringStyles;
use Flow\ETL\Functions\Trim\Type as TrimType;
use Flow\ETL\Values\Schema\ColumnKind;

use function Flow\ETL\DSL\int_schema;
use function Flow\ETL\DSL\schema;
use function Flow\Types\DSL\type_boolean;
use function Flow\Types\DSL\type_date;
use function Flow\Types\DSL\type_datetime;
use function Flow\Types\DSL\type_decimal;
use function Flow\Types\DSL\type_float;
use function Flow\Types\DSL\type_integer;
use function Flow\Types\DSL\type_json;
use function Flow\Types\DSL\type_list;
use function Flow\Types\DSL\type_string;
use function Flow\Types\DSL\type_structure;
use function Flow\Types\DSL\type_time;

/**
 * Calls of the deterministic scalar functions. A new one is one more row in its family's table.
 *
 * A row has an entry for each argument: a closure that makes an operand, or the constants to choose from. A name with
 * an arrow is a method of the first argument.
 */
final class RandomFunctions
{
    private const NEEDLES = ['', 'a', 'b', ' ', ',', 'ó', "\xff"];

    private const COUNTS = [0, 1, 2, 5, -1, -3, PHP_INT_MAX, PHP_INT_MIN];

    private const WIDTHS = [-1, 1, 6];

    private const FLAG = [true, false];

    private const PATTERNS = ['/^a/', '/(b)$/i', '/\pL/u', '/(?<first>\w)(?<next>b)?/', '/[^a]+/'];

    private const ZONES = ['UTC', 'Europe/Warsaw', 'America/St_Johns', '+05:30', 'CET'];

    private const FORMATS = ['Y-m-d H:i:s', 'Y-m-d\TH:i:sP', 'd.m.Y H:i:s.u', 'j/n/y G:i', 'D, d M Y h:i A', 'U'];

    private const UNITS = ['year', 'quarter', 'month', 'week', 'day', 'hour', 'minute', 'second'];

    public function __construct(
        private readonly Dice $dice,
        private readonly RandomExpressions $expressions,
    ) {}

    /** @return list<string> */
    public function names(): array
    {
        return array_keys(array_merge(...$this->families()));
    }

    public function call(string $name): Part
    {
        return $this->one([$name => array_merge(...$this->families())[$name]]);
    }

    public function any(): Part
    {
        return $this->one($this->dice->pick($this->families()));
    }

    public function condition(): Part
    {
        return $this->one($this->conditions());
    }

    private function families(): array
    {
        return [
            $this->conditions(),
            $this->choices(),
            $this->numbers(),
            $this->texts(),
            $this->measures(),
            $this->times(),
            $this->containers(),
            $this->conversions(),
            $this->markup(),
        ];
    }

    private function conditions(): array
    {
        [$text, $any, $integer] = [$this->text(...), $this->ref(), $this->ref(ColumnKind::Integer)];
        $condition = fn() => $this->expressions->condition(0);
        [$value, $other] = $this->alike();

        return [
            ...self::each(RandomExpressions::COMPARISONS, [$value, $other]),
            ...self::each(['isNull', 'isNotNull', 'exists'], [$any]),
            ...self::each(['isTrue', 'isFalse'], [$this->dice->pick([$any, $condition])]),
            ...self::each(['and', 'or', 'andNot', 'orNot'], [$condition, $condition]),
            ...self::each(['isEmpty', 'isUtf8', 'isNumeric', 'isNotNumeric'], [$text]),
            ...self::each(['isEven', 'isOdd'], [$integer]),
            ...self::each(['contains', 'startsWith', 'endsWith', 'stringEqualsTo'], [$text, self::NEEDLES]),
            ...self::each(['regexMatch', 'regexMatchAll'], [$text, self::PATTERNS]),
            ...array_fill_keys(['regex_match', 'regex_match_all'], [self::PATTERNS, $text]),
            ...array_fill_keys(['all', 'any'], [$condition, $condition, $condition]),
            ...array_fill_keys(['between', '->between'], [$value, $other, $other, Boundary::cases()]),
            '->isIn' => [$text, [[], self::NEEDLES, ['PL', null]]],
            '->stringContainsAny' => [$text, [['b', 'ó'], self::NEEDLES]],
            '->isType' => [$any, ['string', 'integer']],
            'not' => [$condition],
            'exists' => [$any],
        ];
    }

    private function choices(): array
    {
        $condition = fn() => $this->expressions->condition($this->dice->between(0, 1));
        [$value, $other] = $this->alike();

        return [
            'when' => [$condition, $value, fn() => $this->dice->chance(50) ? $other() : Part::constant(null)],
            'match_cases' => [
                static fn() => Part::list([
                    Part::dsl('match_condition', $condition(), $value()),
                    Part::dsl('match_condition', $condition(), $other()),
                ]),
            ],
            ...array_fill_keys(['coalesce', '->coalesce', 'greatest', 'least'], [$value, $other]),
            'optional' => [$value],
        ];
    }

    private function numbers(): array
    {
        $number = fn() => $this->expressions->number($this->dice->between(0, 1));

        return [
            ...self::each(['plus', 'minus', 'multiply', 'divide'], [$number, $number]),
            '->mod' => [$this->ref(ColumnKind::Integer), self::COUNTS],
            '->power' => [$number, [-1, 0, 2, 3]],
            ...array_fill_keys(['round', '->round'], [
                $number,
                [0, 1, 2, 3, -1, 40, -40],
                [1, 1, 2, 3, 4, 9, ...Rounding::cases()],
            ]),
            ...array_fill_keys(['abs', '->abs', 'floor', '->floor', 'ceil', '->ceil'], [$number]),
            ...array_fill_keys(['number_format', '->numberFormat'], [$number, [0, 2]]),
        ];
    }

    private function texts(): array
    {
        [$text, $any] = [$this->text(...), $this->ref()];

        return [
            ...array_fill_keys([
                'lower',
                '->lower',
                'upper',
                '->upper',
                'capitalize',
                '->capitalize',
                'hash',
                '->hash',
            ], [$text]),
            ...self::each(['reverse', 'ascii', 'slug', 'stringFold', 'stringTitle', 'collapseWhitespace'], [$text]),
            ...array_fill_keys(['concat', '->concat', 'concat_ws', '->concatWithSeparator'], [$text, $text, $any]),
            ...array_fill_keys(['substring', '->substring'], [$text, self::COUNTS, [null, ...self::COUNTS]]),
            ...array_fill_keys(['sanitize', '->sanitize'], [$text, ['*'], [null, 1]]),
            ...self::each(['append', 'prepend', 'ensureStart', 'ensureEnd'], [$text, [...self::NEEDLES, null]]),
            ...self::each(['stringAfter', 'stringAfterLast', 'stringBefore', 'stringBeforeLast'], [
                $text,
                self::NEEDLES,
                self::FLAG,
            ]),
            ...self::each(['strPadLeft', 'strPadRight', 'strPadBoth'], [$text, self::WIDTHS, [' ', 'xy']]),
            '->strPad' => [$text, self::WIDTHS, [' ', 'xy'], [STR_PAD_LEFT, STR_PAD_RIGHT, STR_PAD_BOTH]],
            '->trim' => [$text, TrimType::cases(), [" \t\n\r\0\x0B", 'ab', 'a..c', 'żć', '']],
            '->strReplace' => [$text, [...self::NEEDLES, ['a', 'b']], ['', 'ba', ['b']]],
            '->truncate' => [$text, self::COUNTS],
            '->repeat' => [$text, [0, 1, 3]],
            '->wordwrap' => [$text, [1, 6], ['|'], self::FLAG],
            '->stringStyle' => [$text, StringStyles::cases()],
            '->stringNormalize' => [$text],
            '->regexReplace' => [$text, ['/a+/', '/./u'], ['', '<$0>']],
            'regex_replace' => [['/a+/', '/./u'], ['', '<$0>'], $text],
            '->sprintf' => [static fn() => Part::dsl('lit', Part::constant('%5s|')), $text],
            'sprintf' => [
                ['%s: %d', '%2$s', '%-4.2s%+07.1f', '%2$04x'],
                $text,
                $this->ref(ColumnKind::Integer, ColumnKind::Float, ColumnKind::Decimal, ColumnKind::Date),
            ],
        ];
    }

    private function measures(): array
    {
        $text = $this->text(...);

        return [
            ...array_fill_keys(['size', '->size'], [fn() => $this->dice->chance(50) ? $text() : $this->container()]),
            ...self::each(['binaryLength', 'codePointLength', 'unicodeLength', 'stringWidth'], [$text]),
            ...self::each(['indexOf', 'indexOfLast'], [
                $text,
                self::NEEDLES,
                ...$this->dice->pick([[], [self::FLAG, self::COUNTS]]),
            ]),
            ...array_fill_keys(['split', '->split'], [$text, self::NEEDLES, self::COUNTS]),
            ...self::each(['regex', 'regexAll', 'stringMatch', 'stringMatchAll'], [$text, self::PATTERNS]),
            ...array_fill_keys(['regex', 'regex_all'], [self::PATTERNS, $text]),
            '->chunk' => [$text, [1, 2, 5]],
        ];
    }

    private function times(): array
    {
        $dice = $this->dice;
        $column = $this->ref(ColumnKind::Date, ColumnKind::DateTime);
        $moment = fn() => $dice->chance(40) ? $this->one(['to_timezone' => [$column, self::ZONES]]) : $column();
        $format = $dice->pick(self::FORMATS);
        $printed = static fn() => $moment()->then(
            'dateFormat',
            Part::constant($dice->chance(80) ? $format : 'Y-m-31 H:i:s'),
        );
        $parsed = fn() => $dice->pick([
            $moment,
            $printed,
            $printed,
            $this->ref(ColumnKind::String, ColumnKind::Integer),
        ])();

        return [
            ...array_fill_keys(['to_date', '->toDate', 'to_date_time', '->toDateTime'], [
                $parsed,
                [$format, $format, null],
                [...self::ZONES, null],
            ]),
            ...array_fill_keys(['date_time_format', '->dateTimeFormat', '->dateFormat'], [
                $moment,
                [...self::FORMATS, 'o-W N z t L e T v', 'l jS F g a c'],
            ]),
            ...array_fill_keys(['date_trunc', '->dateTrunc', 'date_part'], [$moment, self::UNITS]),
            ...self::each([...self::UNITS, 'dayOfWeek', 'dayOfYear'], [$moment]),
            ...array_fill_keys(['date_add', '->dateAdd'], [
                $moment,
                $dice->pick([[0, 1, -1, 13, -400, 9000], $this->ref(ColumnKind::Integer)]),
                [...self::UNITS, 'millisecond', 'microsecond'],
            ]),
            ...array_fill_keys(['date_diff', '->dateDiff'], [
                $moment,
                static fn() => $moment()->then(
                    'dateAdd',
                    Part::constant($dice->between(-9000, 9000)),
                    Part::constant($dice->pick(['minute', 'hour', 'day'])),
                ),
                [...self::UNITS, 'millisecond', 'microsecond'],
            ]),
            '->modifyDateTime' => [$moment, ['+1 day', '+90 minutes', '+1 month', 'last day of next month']],
            'to_timezone' => [$column, self::ZONES],
        ];
    }

    private function containers(): array
    {
        [$container, $list, $record] = [
            $this->container(...),
            $this->ref(ColumnKind::List),
            $this->ref(ColumnKind::Structure),
        ];
        $tags = static fn() => Part::ref('record')->then('arrayGet', Part::constant('tags'));
        $records = static fn() => Part::ref('records');
        $pair = fn() => Part::dsl('structure', Part::list([$this->ref()(), $this->ref()()]));
        $places = ['?0', '?1', '?x', '?y', '0', 'x'];
        $fields = ['id', 'tags', 'tags.?0', '?absent'];
        $unpacked = static fn() => new Part(schema(int_schema('id', true)), "schema(int_schema('id', true))");
        $selectable = [
            'list_ref' => [['records']],
            '->list' => [$records],
            'structure_ref' => [['record']],
            '->structure' => [$record],
        ];

        return [
            ...array_fill_keys(['array_get', 'array_exists', '->arrayPathExists'], [$container, $places]),
            '->arrayGet' => [fn() => $this->dice->pick([$container, $pair])(), $places],
            'structure_get' => [$record, $fields],
            ...array_fill_keys(['array_get_collection', '->arrayGetCollection', 'structure_get_collection'], [
                $records,
                [['id'], ['id', 'name']],
            ]),
            ...array_fill_keys([
                'array_get_collection_first',
                '->arrayGetCollectionFirst',
                'structure_get_collection_first',
            ], [$records, ['id', 'name']]),
            ...array_fill_keys(['array_merge_collection', '->arrayMergeCollection'], [$records]),
            ...array_fill_keys(['->arrayKeys', '->arrayValues', '->arrayReverse', 'array_reverse', '->jsonEncode'], [
                $container,
            ]),
            ...self::each(['arrayFilter', 'arrayKeep'], [$this->dice->pick([$container, $tags]), [null, 1, 'a']]),
            ...array_fill_keys(['array_merge', '->arrayMerge'], $this->dice->pick([
                [$record, $record],
                [$list, $list],
            ])),
            ...array_fill_keys(['array_sort', '->arraySort'], [$list]),
            ...array_fill_keys(['array_expand', '->expand'], [$container, ArrayExpand::cases()]),
            ...array_fill_keys(['array_unpack', '->unpack'], [$record, $unpacked]),
            '->onEach' => [static fn() => Part::ref('list'), static fn() => Part::ref('element')->then('abs')],
            'array_key_rename' => [$record, ['id'], ['key']],
            'array_keys_style_convert' => [$record, [StringStyles::UPPER]],
            'combine' => [
                fn() => $this->ref(ColumnKind::Map)()->then('arrayKeys'),
                fn() => $this->ref(ColumnKind::Map)()->then('arrayValues'),
            ],
            'structure' => [
                fn() => Part::list([
                    $this->ref()(),
                    $this->text(),
                    // A function is called only a few times, which would leave some of these to chance.
                    ...array_map(fn($name) => $this->one([$name => $selectable[$name]])->then(
                        'select',
                        Part::constant('id'),
                    ), array_keys($selectable)),
                ]),
            ],
            '->select' => [fn() => $this->one($selectable), ['id', 'absent']],
        ];
    }

    private function conversions(): array
    {
        $any = $this->ref();
        $identity = static fn() => new Part(static fn($value) => $value, 'fn($value) => $value');
        $targets = [
            type_integer(),
            type_float(),
            type_string(),
            type_string(),
            type_boolean(),
            type_date(),
            type_datetime('Asia/Tokyo'),
            type_decimal(12, 1),
        ];
        $others = [type_time(), type_json(), type_list(type_string()), type_structure(['id' => type_string()])];
        $scalar = $this->ref(
            ColumnKind::Integer,
            ColumnKind::Float,
            ColumnKind::Decimal,
            ColumnKind::String,
            ColumnKind::Boolean,
        );

        return [
            '->cast' => [$any, [...$targets, ...$others, ...array_fill(0, 6, type_string())]],
            'cast' => [$scalar, $targets],
            '->call' => [$scalar, $identity, [type_string()]],
            'call' => [$identity, [type_string()], static fn() => Part::list([$scalar()])],
            ...array_fill_keys([
                'enum_name',
                '->enumName',
                'enum_value',
                '->enumValue',
            ], [$this->ref(ColumnKind::Enum)]),
            '->jsonDecode' => [$this->ref(ColumnKind::Json)],
            '->literal' => [$any, [1, 'a']],
            'row_hash' => [$any, $any],
            'ulid' => [['01ARZ3NDEKTSV4RRFFQ69G5FAV']],
            'col' => [['int']],
        ];
    }

    /** @param array<string, list<array|Closure>> $table */
    private function markup(): array
    {
        $made = fn(string $type) => fn(): Part => Part::dsl(
            'concat',
            Part::dsl('lit', Part::constant('<div id="1"><p lang="en">')),
            $this->ref(ColumnKind::Integer, ColumnKind::String)(),
            Part::dsl('lit', Part::constant('</p><b/></div>')),
        )->then('cast', Part::constant($type));
        $found = fn() => $made('xml')()->then('xpath', Part::constant($this->dice->pick(['p', 'b', '*', 'none'])));
        $selectors = ['htmlQuerySelector', 'htmlQuerySelectorAll'];

        return [
            '->xpath' => [$made('xml'), ['p', '//b', '.', '@id', '[']],
            '->domElementAttributeValue' => [$found, ['lang', 'id']],
            ...self::each(['domElementValue', 'domElementAttributesCount', 'domElementNamespace'], [$found]),
            ...self::each(['domElementParent', 'domElementNextSibling', 'domElementPreviousSibling'], [$found]),
            ...self::each(PHP_VERSION_ID < 80_400 ? [] : $selectors, [$made('html'), ['p', 'div > *', 'i']]),
        ];
    }

    private function one(array $table): Part
    {
        $name = $this->dice->pick(array_keys($table));
        $arguments = array_map(fn($entry) => $entry instanceof Closure
            ? $entry()
            : Part::constant($this->dice->pick($entry)), $table[$name]);

        return str_starts_with($name, '->')
            ? $arguments[0]->then(substr($name, 2), ...array_slice($arguments, 1))
            : Part::dsl($name, ...$arguments);
    }

    /** @param list<string> $methods that take the same arguments */
    private static function each(array $methods, array $arguments): array
    {
        return array_fill_keys(array_map(static fn(string $method) => "->{$method}", $methods), $arguments);
    }

    /** @return array{Closure(): Part, Closure(): Part} operands that can be compared */
    private function alike(): array
    {
        [$expressions, $column] = [$this->expressions, $this->expressions->column()];

        return (
            $this->dice->chance(50)
                ? [static fn() => $expressions->number(1), fn() => $expressions->number($this->dice->between(0, 1))]
                : [
                    static fn() => Part::ref($column->name()),
                    static fn() => Part::dsl('lit', $expressions->constant($column)),
                ]
        );
    }

    private function text(): Part
    {
        return match (true) {
            $this->dice->chance(25) => $this->one($this->texts()),
            $this->dice->chance(90) => $this->ref(ColumnKind::String, ColumnKind::Binary)(),
            default => Part::dsl('lit', Part::constant($this->dice->pick(['ΟΔΟΣ', 'İß ǆ', " \0x\t", null]))),
        };
    }

    private function container(): Part
    {
        return $this->ref(ColumnKind::List, ColumnKind::Map, ColumnKind::Structure, ColumnKind::Json)();
    }

    /** @return Closure(): Part */
    private function ref(ColumnKind ...$kinds): Closure
    {
        return fn() => Part::ref($this->expressions->column($kinds)->name());
    }
}
