<?php

declare(strict_types=1);

namespace Flow\Tests\Join;

use DateTimeImmutable;
use Flow\ETL\API\Config\ConfigBuilder;
use Flow\ETL\API\DataFrame;
use Flow\ETL\Foundation\Exception\EvaluationException;
use Flow\ETL\Foundation\Exception\InvalidArgumentException;
use Flow\ETL\Foundation\Exception\SchemaDefinitionNotFoundException;
use Flow\ETL\Foundation\Exception\SchemaDefinitionNotUniqueException;
use Flow\ETL\Functions\Between\Boundary;
use Flow\ETL\Functions\ScalarFunction;
use Flow\ETL\IO\Extractor;
use Flow\ETL\Planning\Logical\Stage;
use Flow\ETL\Values\Column\RustBackend;
use Flow\ETL\Values\Join\JoinType;
use Flow\Tests\Parity\Dice;
use Flow\Tests\Parity\TinyBudget;
use Flow\Tests\Support\FlowTestCase;
use Flow\Types\Type;
use PHPUnit\Framework\Attributes\DataProvider;

use function Flow\ETL\DSL\all;
use function Flow\ETL\DSL\any;
use function Flow\ETL\DSL\call;
use function Flow\ETL\DSL\data_frame;
use function Flow\ETL\DSL\definition_from_type;
use function Flow\ETL\DSL\equal;
use function Flow\ETL\DSL\from_array;
use function Flow\ETL\DSL\from_sequence_number;
use function Flow\ETL\DSL\greatest;
use function Flow\ETL\DSL\int_schema;
use function Flow\ETL\DSL\join_on;
use function Flow\ETL\DSL\lag;
use function Flow\ETL\DSL\lit;
use function Flow\ETL\DSL\optional;
use function Flow\ETL\DSL\ref;
use function Flow\ETL\DSL\schema;
use function Flow\ETL\DSL\when;
use function Flow\ETL\DSL\window;
use function Flow\Types\DSL\type_boolean;
use function Flow\Types\DSL\type_date;
use function Flow\Types\DSL\type_datetime;
use function Flow\Types\DSL\type_decimal;
use function Flow\Types\DSL\type_float;
use function Flow\Types\DSL\type_integer;
use function Flow\Types\DSL\type_string;

final class ConditionJoinTest extends FlowTestCase
{
    /** Over `k`, `a` and `b` on the left, and `r_k`, `r_a` and `r_b` on the right. */
    public static function conditions(): iterable
    {
        [$k, $a, $b, $key, $from, $to] = array_map(ref(...), ['k', 'a', 'b', 'r_k', 'r_a', 'r_b']);

        yield 'one bound' => [$a->lessThan($from), 'in sorted rows (a < r_a)'];
        yield 'a point in intervals' => [
            $a->between($from, $to, Boundary::LEFT_INCLUSIVE),
            'in sorted rows (a >= r_a), (a < r_b)',
        ];
        yield 'a band' => [$from->between($a, $b, Boundary::EXCLUSIVE), 'in sorted rows (r_a > a), (r_a < b)'];
        yield 'overlaps by key' => [
            all($k->equals($key), $a->lessThanEqual($to), $from->lessThanEqual($b)),
            'by hash (k = r_k), then in sorted rows (a <= r_b), (r_a <= b)',
        ];
        yield 'the two bounds that close in' => [
            all($b->lessThan($to), $a->greaterThan($from), $a->lessThan($to)),
            'in sorted rows (a > r_a), (a < r_b)',
            'b < r_b',
        ];
        yield 'an open end' => [
            all($a->greaterThanEqual($from), any($to->isNull(), $a->lessThan($to))),
            'by hash (r_b IS NULL), then in sorted rows (a >= r_a)',
        ];
        yield 'either key' => [any($k->same($key), $a->equals($from)), 'by hash (a = r_a)'];
        yield 'either, with more to test' => [
            any(all($k->equals($key), $a->notEquals($from)), $b->greaterThan($to)),
            'in sorted rows (b > r_b)',
            '((k = r_k AND a != r_a) OR b > r_b)',
        ];
        yield 'a key and a test' => [
            all($key->equals($k), $a->notSame($from)),
            'by hash (r_k = k)',
            'a IS DISTINCT FROM r_a',
        ];
        yield 'nothing to look up' => [greatest($a, $from)->equals($b), 'every pair', '= b'];
    }

    public function test_a_distance_is_searched_for_and_gives_what_testing_each_pair_would(): void
    {
        $fractions = [
            0.1,
            0.3,
            0.1 + 0.2,
            1.3,
            -0.7,
            1e-17,
            -1e-17,
            1.0,
            -1.0,
            0.0,
            1e308,
            -1e308,
            INF,
            -INF,
            NAN,
        ];

        foreach ([
            [type_integer(), [-7, -2, 0, 1, 2, 3, 5, 8], type_integer(), [-3, 0, 2, 3, 4, 9]],
            [type_integer(), [PHP_INT_MAX, PHP_INT_MAX - 3], type_integer(), [PHP_INT_MAX, PHP_INT_MAX - 1]],
            [type_integer(), [PHP_INT_MIN, PHP_INT_MIN + 3], type_integer(), [PHP_INT_MIN, PHP_INT_MIN + 1]],
            [type_float(), $fractions, type_float(), $fractions],
            [type_integer(), [-1, 0, 1, 2], type_float(), $fractions],
            [type_decimal(6, 2), ['0.10', '0.30', '1.30', '-2.20', '9999.99'], type_integer(), [-1, 0, 1, 2, 10_000]],
        ] as [$leftType, $leftValues, $rightType, $rightValues]) {
            $side = static fn(string $name, $type, array $values) => self::flow()
                ->read(from_array(array_map(static fn($value) => [$name => $value], [
                    ...$values,
                    null,
                ]), schema(definition_from_type($name, $type, true))));
            [$left, $right] = [$side('a', $leftType, $leftValues), $side('b', $rightType, $rightValues)];

            foreach ([1, 2.5, 0.2, 0, -1] as $limit) {
                foreach ([
                    ref('a')->minus(ref('b'))->abs()->lessThan($limit),
                    lit($limit)->greaterThanEqual(ref('b')->minus(ref('a'))->abs()),
                ] as $near) {
                    $joined = $left->join($right, $near, 'inner');

                    self::assertStringContainsString(
                        'Finds: in sorted rows',
                        $joined->explain()->toString(Stage::physical),
                    );
                    self::assertSame(
                        serialize(
                            $left
                                ->crossJoin($right)
                                ->withColumn('near', $near)
                                ->filter(ref('near'))
                                ->drop('near')
                                ->toArray(),
                        ),
                        serialize($joined->toArray()),
                    );
                }
            }
        }

        $far = $left->join($right, ref('a')->minus(ref('b'))->abs()->greaterThan(1));

        self::assertStringContainsString('Finds: every pair', $far->explain()->toString(Stage::physical));
    }

    /** @dataProvider conditions */
    #[DataProvider('conditions')]
    public function test_every_type_of_join_gives_what_testing_each_pair_would(
        ScalarFunction $condition,
        string $finds,
        ?string $tests = null,
    ): void {
        $dice = new Dice(crc32($finds));

        foreach (self::domains() as $number => [$leftType, $leftValues, $rightType, $rightValues]) {
            $sides = [self::side($dice, $leftType, $leftValues), self::side($dice, $rightType, $rightValues)];
            $frames = static fn(ConfigBuilder $config): array => array_map(static fn(Extractor $side) => data_frame(
                $config,
            )->read($side), $sides);
            [$left, $right] = $frames(self::config());
            $pairs = $left
                ->crossJoin($right, 'r_')
                ->filter($condition)
                ->select('id', 'r_id')
                ->fetch()
                ->toArray(withKeys: false);

            foreach ($number === 0 ? JoinType::cases() : [JoinType::full, JoinType::left_semi] as $type) {
                $ids = static function (ConfigBuilder $config) use ($frames, $condition, $type): array {
                    [$left, $right] = $frames($config);

                    return $left
                        ->join($right, join_on($condition, 'r_'), $type)
                        ->select('id', ...$type->hasRightColumns() ? ['r_id'] : [])
                        ->fetch()
                        ->toArray(withKeys: false);
                };
                $expected = self::joined($type, $pairs);
                $case = "{$type->value} of {$leftType->toString()}";

                self::assertSame(
                    $expected,
                    $ids(
                        self::config()
                            ->threads(2)
                            ->morselRows($dice->pick([3, 1000])),
                    ),
                    $case,
                );

                if ($dice->chance(25)) {
                    $spilled = $ids(TinyBudget::config($dice, self::backend())->value);
                    self::assertEqualsCanonicalizing(
                        array_map(json_encode(...), $expected),
                        array_map(json_encode(...), $spilled),
                        $case,
                    );
                }
            }
        }
    }

    /** @dataProvider conditions */
    #[DataProvider('conditions')]
    public function test_explain_says_how_pairs_are_found(
        ScalarFunction $condition,
        string $finds,
        ?string $tests = null,
    ): void {
        $frame = self::frame([['k' => 1, 'a' => 1, 'b' => 1]]);
        $joined = $frame->join($frame, join_on($condition, 'r_'));
        $plan = $joined->explain()->toString(Stage::physical);

        self::assertStringContainsString("Finds: {$finds}\n", $plan);
        self::assertMatchesRegularExpression(
            $tests === null ? '/^(?!.*Tests each)/s' : '/Tests each pair: .*' . preg_quote($tests, '/') . '/',
            $plan,
        );
        self::assertSame([], $joined->run(analyze: true)->declines());

        if (self::backend() instanceof RustBackend) {
            self::assertMatchesRegularExpression(
                '/ConditionJoinProcessor\n\W*Runs: natively/u',
                $joined->explain()->toString(Stage::execution),
            );
        }
    }

    public function test_a_range_meets_only_the_pairs_within_it(): void
    {
        $tested = 0;
        $counter = call(
            static function (int $_n, int $_from) use (&$tested): bool {
                return ++$tested > 0;
            },
            type_boolean(),
            [ref('n'), ref('from')],
        );
        $points = self::flow()->read(from_sequence_number('n', 1, 3000));
        // One long interval, which a scan that stops at the first miss would lose.
        $intervals = $points->rename('n', 'from')->withColumn('to', when(
            ref('from')->equals(1),
            9000,
            ref('from')->plus(1),
        ));

        self::assertSame(
            5999,
            $points->join($intervals, $counter->and(ref('n')->between(ref('from'), ref('to'))), 'inner')->count(),
        );
        self::assertSame(5999, $tested);
    }

    public function test_many_matches_come_in_order_and_stop_at_a_limit(): void
    {
        $numbers = static fn(string $name, int $last) => data_frame(self::config()->threads(2)->morselRows(50))
            ->read(from_sequence_number($name, 1, $last));
        $expected = array_merge(...array_map(static fn(int $a) => range($a, 150), range(1, 150)));

        self::assertSame(
            $expected,
            $numbers('a', 150)
                ->join($numbers('b', 150), ref('a')->lessThanEqual(ref('b')))
                ->fetch()
                ->reduceToArray('b'),
        );
        self::assertSame(
            [2, 3],
            $numbers('a', 20_000)
                ->join($numbers('b', 20_000), ref('a')->lessThan(ref('b')))
                ->fetch(2)
                ->reduceToArray('b'),
        );
    }

    public function test_operands_are_computed_only_for_rows_that_their_side_lets_through(): void
    {
        $right = self::frame([['parts' => 0], ['parts' => 5]]);
        $on = ref('parts')->notEquals(0)->and(ref('n')->equals(lit(12)->mod(ref('parts'))));

        self::assertSame(
            [[2, 5]],
            self::frame([['n' => 2]])
                ->join($right, $on)
                ->fetch()
                ->toArray(withKeys: false),
        );
    }

    public function test_a_pair_that_the_condition_fails_on_ends_the_run_after_the_left_rows_before_it(): void
    {
        [$left, $right] = [
            self::frame([['a' => 9], ['a' => 5], ['a' => 3], ['a' => 8]]),
            self::frame([['b' => 1], ['b' => 3]]),
        ];
        $test = lit(12)->mod(ref('a')->minus(ref('b')))->equals(0);
        $seen = [];

        self::assertFails(
            EvaluationException::class,
            ['condition of a join', '12 % 0'],
            static function () use ($left, $right, $test, &$seen): void {
                foreach ($left->join($right, $test) as $row) {
                    $seen[] = array_values($row);
                }
            },
        );
        self::assertSame([[9, 3], [5, 1], [5, 3]], $seen);
        self::assertSame(
            [[9, 3], [5, 1], [5, 3], [3, 1], [8, null]],
            $left->join($right, optional($test))->fetch()->toArray(withKeys: false),
        );
    }

    public function test_a_condition_reads_paths_but_no_windows(): void
    {
        [$left, $right] = [self::frame([['props' => ['n' => 2]]]), self::frame([['least' => 3], ['least' => 1]])];

        self::assertSame(
            [1],
            $left
                ->join($right, ref('props.n')->greaterThan(ref('least')))
                ->select('least')
                ->fetch()
                ->reduceToArray('least'),
        );
        self::assertFails(
            InvalidArgumentException::class,
            'window',
            $left->join($right, lag('least')->over(window()->orderBy('least'))->isNull())->schema(...),
        );
    }

    public function test_a_key_is_named_once_where_both_sides_have_it(): void
    {
        [$left, $right] = [
            self::frame([['id' => 1, 'day' => 2], ['id' => 2, 'day' => 2]]),
            self::frame([['id' => 1, 'day' => 2, 'r' => 'x']]),
        ];
        $expected = [['id' => 1, 'day' => 2, 'r' => 'x'], ['id' => 2, 'day' => 2, 'r' => null]];

        foreach ([
            ['id', 'day'],
            join_on(['id', 'day']),
            [ref('id'), 'day' => 'day'],
            ['day', equal('id', 'id')],
        ] as $on) {
            self::assertSame($expected, $left->join($right, $on)->fetch()->toArray());
        }

        self::assertSame($expected, $left->join($right->drop('day'), 'id')->fetch()->toArray());
        self::assertSame(
            $expected,
            $left
                ->join($right->drop('day'), ['id', ref('id')->lessThan(5)])
                ->fetch()
                ->toArray(),
        );
        self::assertSame(
            ['x', null],
            $left->rename('id', '2024')->join($right, ['2024' => 'id', 'day' => 'day'])->fetch()->reduceToArray('r'),
        );
    }

    public function test_a_suffix_goes_only_on_columns_that_clash(): void
    {
        $old = self::frame([['id' => 1, 'price' => 5], ['id' => 2, 'price' => 7]]);
        $new = self::frame([['id' => 1, 'price' => 6, 'note' => 'up'], ['id' => 2, 'price' => 4, 'note' => 'down']]);
        $joined = $old->join($new, 'id', suffix: '_new');

        self::assertSame(['id', 'price', 'price_new', 'note'], $joined->schema()->names());
        self::assertSame([6, 4], $joined->select('price_new')->fetch()->reduceToArray('price_new'));
        self::assertSame(
            ['id', 'price', 'id_b', 'price_b', 'note'],
            $old->crossJoin($new, suffix: '_b')->schema()->names(),
        );
        self::assertSame(
            [['id' => 2]],
            $old
                ->join($new, ['id', ref('price_new')->lessThan(5)], 'left_semi', suffix: '_new')
                ->select('id')
                ->fetch()
                ->toArray(),
        );
    }

    public function test_mistakes_are_found_before_a_row_is_read(): void
    {
        $frame = self::frame([['id' => 1, 'price' => 5]]);
        $schema = static fn(mixed $on) => static fn() => $frame->join($frame, $on, 'left_semi')->schema();

        self::assertFails(
            SchemaDefinitionNotUniqueException::class,
            ['"price"', 'suffix'],
            $schema(['id', ref('price')->greaterThan(1)]),
        );
        self::assertFails(
            SchemaDefinitionNotFoundException::class,
            '"r_price"',
            $schema(join_on(ref('price')->lessThan(ref('r_pric')), 'r_')),
        );
        self::assertFails(
            InvalidArgumentException::class,
            ['join()', 'boolean'],
            $schema(join_on(ref('price')->plus(1), 'r_')),
        );
        self::assertFails(InvalidArgumentException::class, 'with no key', $schema(['id' => ref('id')->plus(1)]));
    }

    /** @return iterable<array{Type, list<mixed>, Type, list<mixed>}> */
    private static function domains(): iterable
    {
        $integers = [PHP_INT_MIN, -3, 0, 1, 2, 2 ** 53, 2 ** 53 + 1, PHP_INT_MAX];
        $floats = [-INF, -2.5, -0.0, 0.0, 1.0, 2.0 ** 53, INF, NAN];
        $texts = ['', '10', '9', 'a', 'a text beyond twelve bytes', "\xff"];
        $days = array_map(
            static fn(string $day) => new DateTimeImmutable("{$day} UTC"),
            ['1969-12-31', '2026-03-01', '2026-03-02'],
        );

        yield [type_integer(), $integers, type_integer(), $integers];
        yield [type_float(), $floats, type_float(), $floats];
        yield [type_integer(), $integers, type_float(), $floats];
        yield [type_string(), [...$texts, 'b'], type_string(), $texts];
        yield [
            type_decimal(6, 2),
            ['-10.00', '-2.50', '0.00', '2.50', '10.00'],
            type_decimal(8, 4),
            ['-2.5001', '-2.5000', '2.5000', '9.9999'],
        ];
        yield [type_date(), $days, type_datetime(), [...$days, new DateTimeImmutable('2026-03-01 12:00 UTC')]];
    }

    private static function side(Dice $dice, Type $type, array $values): Extractor
    {
        return from_array(
            array_map(
                static fn(int $id): array => [
                    'id' => $id,
                    'k' => $dice->pick([1, 1, 2, null]),
                    'a' => $dice->pick([...$values, null]),
                    'b' => $dice->pick([...$values, null]),
                ],
                range(0, 19),
            ),
            schema(
                int_schema('id'),
                int_schema('k', true),
                definition_from_type('a', $type, true),
                definition_from_type('b', $type, true),
            ),
        );
    }

    /** @param list<array{int, int}> $pairs */
    private static function joined(JoinType $type, array $pairs): array
    {
        $rows = [];

        foreach (range(0, 19) as $id) {
            $own = array_filter($pairs, static fn(array $pair) => $pair[0] === $id);
            array_push($rows, ...match (true) {
                !$type->hasRightColumns() => ($own === []) === ($type === JoinType::left_anti) ? [[$id]] : [],
                $own === [] && $type->keepsUnmatchedLeft() => [[$id, null]],
                default => $own,
            });
        }

        foreach ($type->keepsUnmatchedRight() ? array_diff(range(0, 19), array_column($pairs, 1)) : [] as $id) {
            $rows[] = [null, $id];
        }

        return $rows;
    }

    private static function frame(array $rows): DataFrame
    {
        return self::flow()->read(from_array($rows));
    }
}
