<?php

declare(strict_types=1);

namespace Flow\Tests\Cluster\Expressions;

use DateTimeImmutable;
use DateTimeZone;
use Flow\ETL\Foundation\Exception\EvaluationException;
use Flow\ETL\Foundation\Exception\InvalidArgumentException;
use Flow\ETL\Functions\Arrays\Field;
use Flow\ETL\Functions\Expressions;
use Flow\ETL\Functions\ScalarFunction;
use Flow\ETL\Runtime\Spark\Sql\ScalarSql;
use Flow\ETL\Runtime\Spark\Sql\SqlTypes;
use Flow\ETL\Runtime\Spark\Sql\Unsendable;
use Flow\ETL\Values\Rows;
use Flow\Tests\Parity\Dice;
use Flow\Tests\Parity\RandomExpressions;
use Flow\Tests\Parity\RandomValues;
use PHPUnit\Framework\Attributes\DataProvider;
use PHPUnit\Framework\Attributes\Group;

use function Flow\ETL\DSL\concat;
use function Flow\ETL\DSL\lit;
use function Flow\ETL\DSL\optional;
use function Flow\ETL\DSL\ref;
use function Flow\ETL\DSL\structure;
use function Flow\ETL\DSL\when;
use function Flow\Types\DSL\type_boolean;
use function Flow\Types\DSL\type_datetime;
use function Flow\Types\DSL\type_decimal;
use function Flow\Types\DSL\type_float;
use function Flow\Types\DSL\type_integer;
use function Flow\Types\DSL\type_string;

/** Scalar functions give the same bits on Spark as locally, and fail where they fail locally. */
final class ScalarTest extends SqlTestCase
{
    public static function tables(): iterable
    {
        foreach (ScalarCases::TABLES as $table) {
            yield $table => [$table];
        }
    }

    /** @dataProvider tables */
    #[DataProvider('tables')]
    public function test_each_function_gives_the_local_values(string $table): void
    {
        self::assertSameValues(Samples::{$table}(), ScalarCases::firsts($table), 'FROM t');
    }

    public function test_hostile_names_and_values_stay_text(): void
    {
        $rows = Samples::table(['s' => type_string()], array_map(static fn(string $text): array => [
            's' => $text,
        ], Samples::HOSTILE));
        $names = array_filter(Samples::HOSTILE, static fn(string $name): bool => !str_contains($name, '${'));

        self::assertSameValues(
            $rows,
            [
                concat(...array_map(static fn(string $text) => when(ref('s')->equals($text), $text), Samples::HOSTILE)),
                ...array_map(
                    static fn(int $position) => new Field(
                        structure(array_combine($names, array_map(lit(...), $names))),
                        $position,
                    ),
                    range(0, count($names) - 1),
                ),
            ],
            'FROM t',
        );
    }

    public function test_an_overflow_a_zero_divisor_and_a_bad_cast_fail_as_locally(): void
    {
        $rows = Samples::table(['i' => type_integer(), 's' => type_string()], [['i' => PHP_INT_MAX, 's' => 'seven']]);
        self::upload($rows);

        self::assertFailsAlike(ref('i')->plus(1), $rows, 0);
        self::assertFailsAlike(ref('i')->divide(ref('id')), $rows, 0);
        self::assertStringContainsString('"seven"', self::assertFailsAlike(ref('s')->cast('int'), $rows, 0));
    }

    /**
     * @dataProvider tables
     * @group long
     */
    #[DataProvider('tables')]
    #[Group('long')]
    public function test_every_case_gives_the_local_values_compiled_and_interpreted(string $table): void
    {
        self::assertSameValues(Samples::{$table}(), ScalarCases::{$table}());
        self::assertSameValues(Samples::{$table}(), ScalarCases::{$table}(), 'FROM t');
    }

    /**
     * @dataProvider tables
     * @group long
     */
    #[DataProvider('tables')]
    #[Group('long')]
    public function test_every_case_has_its_type_and_fails_where_it_fails_locally(string $table): void
    {
        $rows = Samples::{$table}();
        self::upload($rows);
        $scope = self::scope($rows);
        $typed = static function (ScalarFunction $case) use ($rows, $scope): string {
            $bound = Expressions::bind($case, $rows->schema());

            return (
                'typeof('
                . ScalarSql::of($bound, $scope)
                . ') = typeof(CAST(NULL AS '
                . SqlTypes::of($bound->returns())
                . '))'
            );
        };
        $cases = ScalarCases::{$table}();
        $fits = self::select(
            array_map($typed, $cases),
            array_fill(0, count($cases), type_boolean()),
            $scope,
            'FROM t LIMIT 1',
        );

        self::assertSame(
            [],
            array_map(Expressions::print(...), array_diff_key($cases, array_filter(array_column($fits, 0)))),
        );

        foreach ($cases as $case) {
            $failing = self::failingRows($case, $rows);

            foreach (array_unique([...array_slice($failing, 0, 1), ...array_slice($failing, -1)]) as $row) {
                self::assertFailsAlike($case, $rows, $row);
            }
        }
    }

    /** @group long */
    #[Group('long')]
    public function test_floats_round_on_the_digits_that_they_print_as(): void
    {
        $dice = new Dice(1);
        $floats = [
            ...array_map(
                static fn(): float => (float) (
                    $dice->between(-10 ** $dice->between(1, 16), 10 ** $dice->between(1, 16))
                    . '5e-'
                    . $dice->between(0, 18)
                ),
                range(1, 4000),
            ),
            ...array_map(static fn(int $power): float => 2.0 ** $power, range(-70, 70)),
        ];
        $cases = array_map(
            static fn(int $places): array => [
                ref('f')->round($places),
                optional(ref('f')->cast(type_decimal(16 + $places, $places))),
            ],
            range(0, 15),
        );

        self::assertSameValues(Samples::table(['f' => type_float()], array_map(static fn(float $f): array => [
            'f' => $f,
        ], $floats)), array_merge(...$cases));
    }

    /** @group long */
    #[Group('long')]
    public function test_clocks_are_those_of_php_around_each_change(): void
    {
        foreach ([
            'America/Havana',
            'America/Sao_Paulo',
            'Australia/Lord_Howe',
            'Europe/Amsterdam',
            'Europe/Dublin',
            'Pacific/Apia',
            'America/Guyana',
        ] as $zone) {
            $changes = array_column(
                array_slice((new DateTimeZone($zone))->getTransitions(PHP_INT_MIN, 2_000_000_000), 1),
                'ts',
            );
            $around = array_map(static fn(int $second): array => array_map(static fn(int $by): array => [
                'z' => new DateTimeImmutable('@' . ($second + $by)),
            ], [-86_400, -84_600, -1800, -1, 0, 1800, 40_000]), $changes);
            $z = ref('z');

            self::assertSameValues(
                Samples::table(['z' => type_datetime($zone)], array_merge(...$around)),
                [
                    $z->dateTimeFormat(),
                    $z->dateTrunc('hour'),
                    $z->dateTrunc('day'),
                    $z->dateTrunc('month'),
                    $z->dateTrunc('year'),
                    $z->dateAdd(1, 'day'),
                    $z->dateAdd(600, 'year')->hour(),
                    $z->cast('date')->cast(type_datetime($zone)),
                ],
            );
        }
    }

    /** @group long */
    #[Group('long')]
    public function test_every_letter_changes_its_case_as_locally(): void
    {
        $points = [...range(1, 0xd7ff), ...range(0xe000, 0x1_ffff)];
        $texts = array_map(
            static fn(array $some): array => ['s' => implode(' ', array_map(mb_chr(...), $some))],
            array_chunk($points, 16),
        );

        self::assertSameValues(Samples::table(['s' => type_string()], $texts), [ref('s')->upper(), ref('s')->lower()]);
    }

    /** @group long */
    #[Group('long')]
    public function test_random_expressions_give_the_local_values(): void
    {
        foreach (range(1, 8) as $seed) {
            $dice = new Dice($seed);
            $values = new RandomValues($dice, extreme: true);
            $types = array_diff_key(RandomValues::allTypes(), ['map' => null]);
            $rows = Samples::table($types, $values->rows(RandomValues::nullableSchema($types), 150));
            $expressions = new RandomExpressions($dice, $values, $rows->schema());
            $sent = [];

            while (count($sent) < 120) {
                try {
                    $function = $expressions->any()->value;
                    ScalarSql::of(Expressions::bind($function, $rows->schema()), self::scope($rows));
                    $sent[] = $function;
                } catch (Unsendable|InvalidArgumentException) {
                    continue;
                }
            }

            self::assertSameValues($rows, $sent);
        }
    }

    /** @return string Spark's message */
    private static function assertFailsAlike(ScalarFunction $function, Rows $rows, int $row): string
    {
        $scope = self::scope($rows);
        $sql = ScalarSql::of(Expressions::bind($function, $rows->schema()), $scope);
        self::assertFails(
            EvaluationException::class,
            [],
            static fn() => self::local($rows->slice($row, 1))->select($function)->fetch(),
        );

        try {
            self::select(["string({$sql})"], [type_string()], $scope, "FROM (SELECT * FROM t WHERE id = {$row})");
        } catch (EvaluationException $failure) {
            self::assertStringNotContainsString('org.apache', $failure->getMessage());

            return $failure->getMessage();
        }

        self::fail(self::label($function, $rows, $row) . ' fails only locally.');
    }
}
