<?php

declare(strict_types=1);

namespace Flow\Tests\Cluster\Expressions;

use Flow\ETL\Foundation\Exception\EvaluationException;
use Flow\ETL\Functions\Expressions;
use Flow\ETL\Operators\Transformer\ScalarFunctionTransformer;
use Flow\ETL\Runtime\Spark\Client\DataSource;
use Flow\ETL\Runtime\Spark\Sql\ScalarSql;
use Flow\ETL\Values\Rows;
use PHPUnit\Framework\Attributes\Group;

use function Flow\ETL\Adapter\Parquet\to_parquet;
use function Flow\ETL\DSL\all;
use function Flow\ETL\DSL\lit;
use function Flow\ETL\DSL\not;
use function Flow\ETL\DSL\ref;
use function Flow\ETL\DSL\schema;
use function Flow\ETL\DSL\str_schema;
use function Flow\Types\DSL\type_date;
use function Flow\Types\DSL\type_decimal;
use function Flow\Types\DSL\type_float;
use function Flow\Types\DSL\type_integer;
use function Flow\Types\DSL\type_string;

/** What Spark's optimizer may do with a condition, and what it may not. */
final class FilterTest extends SqlTestCase
{
    public function test_plain_comparisons_reach_the_scan_and_those_of_floats_do_not(): void
    {
        $rows = $this->parquet();
        $scope = self::scope($rows);
        $condition = all(
            ref('i')->lessThan(24),
            ref('d')->greaterThan(0.05),
            ref('d')->lessThan(7),
            ref('s')->isIn(['a', 'b']),
            ref('s')->startsWith('a'),
            ref('day')->greaterThan('1995-01-01'),
            ref('f')->greaterThan(5),
            lit(1)->divide(ref('i'))->greaterThan(0),
        );
        $sql =
            'EXPLAIN FORMATTED SELECT id FROM p WHERE '
            . ScalarSql::filter(Expressions::bind($condition, $rows->schema()), $scope);
        $plan = iterator_to_array(
            self::shared()->query($sql, $scope->arguments->values(), schema(str_schema('plan'))),
        )[0]->values(0)['plan'];
        $pushed = strstr(strstr($plan, 'PushedFilters'), "\n", true);

        foreach ([
            'LessThan(i,24)',
            'GreaterThan(d,0.05)',
            'LessThan(d,7.00)',
            'In(s, [a,b])',
            'StringStartsWith(s,a)',
            'GreaterThan(day,1995-01-01)',
        ] as $filter) {
            self::assertStringContainsString($filter, $pushed);
        }

        self::assertStringNotContainsString('(f,', $pushed);
    }

    /** @group long */
    #[Group('long')]
    public function test_a_scan_loses_neither_nan_nor_a_negative_zero(): void
    {
        $rows = $this->parquet();

        foreach ([
            ref('f')->greaterThan(5),
            ref('f')->equals(0.0),
            ref('f')->isIn([0.0, 9.0]),
            not(ref('f')->lessThan(5)),
        ] as $condition) {
            $scope = self::scope($rows);
            $expected = self::local($rows)->filter($condition)->fetch()->reduceToArray('id');
            $where = ScalarSql::filter(Expressions::bind($condition, $rows->schema()), $scope);

            self::assertCount(1, $expected);
            self::assertSame([$expected], self::select(['id'], [type_integer()], $scope, "FROM p WHERE {$where}"));
        }
    }

    /** @group long */
    #[Group('long')]
    public function test_what_can_fail_never_sees_a_row_that_a_join_has_dropped(): void
    {
        $rows = $this->parquet();
        $scope = self::scope($rows);
        $joined = 'p JOIN (SELECT id + 1 AS next FROM p) ON id = next';
        $quotient = lit(6)->divide(ref('i'));
        $where = ScalarSql::filter(Expressions::bind($quotient->greaterThan(2), $rows->schema()), $scope);
        $column = ScalarSql::column(new ScalarFunctionTransformer($rows->schema(), 'q', $quotient), $scope);

        self::assertSame([[1]], self::select(['id'], [type_integer()], $scope, "FROM {$joined} WHERE {$where}"));
        self::assertSame(
            [[1]],
            self::select(
                ['id'],
                [type_integer()],
                $scope,
                "FROM (SELECT id, {$column} AS q FROM {$joined}) WHERE q > 2",
            ),
        );
    }

    /** @group long */
    #[Group('long')]
    public function test_a_column_that_is_not_nullable_refuses_null(): void
    {
        $rows = $this->parquet();
        $scope = self::scope($rows);
        $column = ScalarSql::column(
            new ScalarFunctionTransformer($rows->schema(), str_schema('name'), ref('s')),
            $scope,
        );

        self::assertFails(
            EvaluationException::class,
            'Column "name" got null',
            static fn() => self::select([$column], [type_string()], $scope, 'FROM p'),
        );
    }

    /** The view `p`. */
    private function parquet(): Rows
    {
        $rows = Samples::table([
            'i' => type_integer(),
            'f' => type_float(),
            'd' => type_decimal(15, 2),
            's' => type_string(),
            'day' => type_date(),
        ], [['i' => 0, 'f' => NAN], ['i' => 2, 'f' => -0.0], ['i' => 3, 'f' => 1.0]]);
        self::local($rows)
            ->write(to_parquet($this->path('p.parquet')))
            ->run();
        self::shared()->createView('p', new DataSource('parquet', [$this->path('p.parquet')]));

        return $rows;
    }
}
