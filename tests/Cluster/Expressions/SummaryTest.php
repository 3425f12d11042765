<?php

declare(strict_types=1);

namespace Flow\Tests\Cluster\Expressions;

use Flow\ETL\DSL;
use Flow\ETL\Foundation\Exception\EvaluationException;
use Flow\ETL\Functions\Expressions;
use Flow\ETL\Functions\Reference\ColumnReference;
use Flow\ETL\Functions\ScalarFunction;
use Flow\ETL\Values\Rows;
use Flow\ETL\Values\Schema;
use Flow\Types\Type;
use PHPUnit\Framework\Attributes\DataProvider;
use PHPUnit\Framework\Attributes\Group;

use function Flow\ETL\DSL\average;
use function Flow\ETL\DSL\ref;
use function Flow\ETL\DSL\sum;
use function Flow\Types\DSL\type_integer;

/** Aggregates and windows give the local values, whichever way Spark splits and orders the rows. */
final class SummaryTest extends SqlTestCase
{
    /** For the results that add floats up. Spark does so in any order, and without compensation. */
    private const TOLERANCE = 1e-9;

    private const SHUFFLED = 'FROM (SELECT /*+ REPARTITION(3, id) */ * FROM t)';

    public static function windows(): iterable
    {
        foreach (array_keys(SummaryCases::ofWindows()) as $name) {
            yield $name => [$name];
        }
    }

    public function test_each_aggregate_gives_the_local_values(): void
    {
        self::assertSameGroups(Samples::groups(), array_slice(SummaryCases::ofGroups(), 0, 16));
    }

    public function test_ranks_shifts_and_running_aggregates_give_the_local_values(): void
    {
        self::assertSameWindows(SummaryCases::ofWindows()['by k desc']);
    }

    /** @group long */
    #[Group('long')]
    public function test_integers_whose_partial_sums_overflow_have_a_sum(): void
    {
        $table = static fn(array $integers): Rows => Samples::table(['i' => type_integer()], array_map(
            static fn(int $i): array => ['i' => $i],
            $integers,
        ));
        self::assertSameGroups(
            $table([...array_fill(0, 9, PHP_INT_MAX), ...array_fill(0, 9, PHP_INT_MIN)]),
            [sum('i'), average('i')],
            isGrouped: false,
        );

        $rows = $table([PHP_INT_MAX, 1]);
        self::upload($rows);
        $lowering = new Lowering($rows->schema());
        self::assertFails(
            EvaluationException::class,
            [],
            static fn() => self::local($rows)->aggregate(sum('i'))->fetch(),
        );
        self::assertFails(
            EvaluationException::class,
            [],
            static fn() => self::select([$lowering->of(sum('i'))], [type_integer()], $lowering->scope()),
        );
    }

    /** @group long */
    #[Group('long')]
    public function test_every_aggregate_gives_the_local_values(): void
    {
        foreach (array_chunk(SummaryCases::ofGroups(), 20) as $functions) {
            self::assertSameGroups(Samples::groups(), $functions);
        }
    }

    /** @group long */
    #[Group('long')]
    public function test_every_aggregate_gives_the_local_value_for_no_rows(): void
    {
        self::assertSameGroups(Samples::groups()->take(0), SummaryCases::ofGroups(), isGrouped: false);
    }

    /**
     * @dataProvider windows
     * @group long
     */
    #[DataProvider('windows')]
    #[Group('long')]
    public function test_every_window_gives_the_local_values(string $name): void
    {
        self::assertSameWindows(SummaryCases::ofWindows()[$name]);
    }

    private static function assertSameGroups(Rows $rows, array $functions, bool $isGrouped = true): void
    {
        $named = array_map(
            static fn($function, int $position) => $function->as("r{$position}"),
            [DSL\min('id'), ...$functions],
            range(0, count($functions)),
        );
        $expected = ($isGrouped ? self::local($rows)->groupBy('g') : self::local($rows))->aggregate(...$named)->fetch();

        self::assertSameResults($rows, $named, $expected, self::SHUFFLED . ($isGrouped ? ' GROUP BY g' : ''));
    }

    private static function assertSameWindows(array $functions): void
    {
        $rows = Samples::groups();
        // One by one, since locally a window also sorts the rows for the next.
        $results = array_map(
            static fn($function) => self::local($rows)->withColumn('r', $function)->sortBy('id')->select('r')->fetch(),
            [ref('id'), ...$functions],
        );
        $schema = new Schema(...array_map(
            static fn(Rows $one, int $position) => $one->schema()->get('r')->rename("r{$position}"),
            $results,
            array_keys($results),
        ));
        $expected = Rows::of($schema, array_map(static fn(Rows $one) => $one->column('r'), $results), $rows->count());

        self::assertSameResults($rows, [ref('id'), ...$functions], $expected, self::SHUFFLED);
    }

    /** @param list<ScalarFunction> $functions the first orders the rows */
    private static function assertSameResults(Rows $rows, array $functions, Rows $expected, string $rest): void
    {
        self::upload($rows);
        $lowering = new Lowering($rows->schema());
        $sql = array_map(static fn($function): string => $function instanceof ColumnReference
            ? $function->column
            : $lowering->of($function), $functions);
        $types = array_map(static fn(int $position): Type => $expected
            ->schema()
            ->get("r{$position}")
            ->type(), array_keys($functions));
        $differences = [];

        foreach (self::select($sql, $types, $lowering->scope(), $rest) as $position => $actual) {
            $name = Expressions::print($functions[$position]);
            $tolerance = preg_match('/^(?:stddev|corr|(?:sum|average|min|max)\(f\))/', $name) === 1
                ? self::TOLERANCE
                : 0.0;
            $label = static fn(int $row): string => "{$position}: {$name} in row {$row}";
            array_push($differences, ...self::differences(
                $expected->column("r{$position}")->physicals(),
                $actual,
                $label,
                $tolerance,
            ));
        }

        self::assertSame('', implode("\n", $differences));
    }
}
