<?php

declare(strict_types=1);

namespace Flow\Tests\Join;

use Flow\ETL\API\DataFrame;
use Flow\ETL\Foundation\Exception\DataDependentSchemaException;
use Flow\ETL\Foundation\Exception\JoinException;
use Flow\ETL\Planning\Logical\Stage;
use Flow\Tests\Support\FlowTestCase;

use function Flow\ETL\Adapter\CSV\to_csv;
use function Flow\ETL\DSL\from_array;
use function Flow\ETL\DSL\int_schema;
use function Flow\ETL\DSL\join_on;
use function Flow\ETL\DSL\lit;
use function Flow\ETL\DSL\ref;
use function Flow\ETL\DSL\schema;
use function Flow\ETL\DSL\str_schema;

final class JoinEachTest extends FlowTestCase
{
    public function test_the_factory_is_asked_once_for_each_batch(): void
    {
        $lookup = self::names([1, 2, 5]);
        $joined = self::ids()
            ->joinEach($lookup, join_on(['id' => 'id']))
            ->filter(ref('id')->notEquals(2));

        self::assertSame([[1, 'n1'], [3, null], [4, null], [5, 'n5']], $joined->fetch()->toArray(withKeys: false));
        self::assertSame([[1, 2], [3, 4], [5]], $lookup->asked);
        self::assertSame(4, $joined->count());
    }

    public function test_the_first_right_sides_may_be_empty(): void
    {
        $join = static fn(array $known, string $type) => self::ids()
            ->joinEach(self::names($known), join_on(['id' => 'id']), $type)
            ->fetch();

        self::assertSame([null, null, null, null, 'n5'], $join([5], 'left')->reduceToArray('name'));
        self::assertSame([['id' => 5, 'name' => 'n5']], $join([5], 'inner')->toArray());
        self::assertSame([1, 2, 3, 4, 5], $join([], 'left_anti')->reduceToArray('id'));
    }

    public function test_without_left_rows_the_factory_is_asked_only_if_its_columns_are_used(): void
    {
        $lookup = new Lookup(static fn() => from_array([], schema(int_schema('id'), str_schema('name'))));
        $joined = self::ids()
            ->limit(0)
            ->joinEach($lookup, join_on(['id' => 'id']));

        self::assertSame(0, $joined->count());
        self::assertSame([], $lookup->asked);
        self::assertSame(['name'], $joined->select('name')->fetch()->schema()->names());
    }

    public function test_a_write_before_it_gets_every_row_despite_a_limit(): void
    {
        $path = $this->path('ids.csv');
        self::ids()
            ->write(to_csv($path))
            ->joinEach(self::names([1]), join_on(['id' => 'id']))
            ->fetch(1);

        self::assertSame("id\n1\n2\n3\n4\n5\n", file_get_contents($path));
    }

    public function test_it_can_be_repeated_and_stand_in_a_right_side(): void
    {
        $twice = self::ids()
            ->joinEach(self::names([1, 3]), join_on(['id' => 'id']), 'inner')
            ->joinEach(self::names([3]), join_on(['id' => 'id'], 'again_'), 'inner');

        self::assertSame(
            [[3, 'n3', 3, 'n3']],
            self::ids()
                ->join($twice, join_on(['id' => 'id']), 'inner')
                ->fetch()
                ->toArray(withKeys: false),
        );
    }

    public function test_columns_that_clash_or_change_are_errors(): void
    {
        $changing = new Lookup(static fn(array $ids) => from_array([[
            'id' => $ids[0],
            'value' => $ids[0] === 1 ? 1 : 1.5,
        ]]));

        self::assertFails(
            JoinException::class,
            'Declare one schema',
            self::ids()->joinEach($changing, join_on(['id' => 'id']))->run(...),
        );
        self::assertFails(
            JoinException::class,
            '"name"',
            self::ids()
                ->withColumn('name', lit('x'))
                ->joinEach(self::names([1]), join_on(['id' => 'id']))->run(...),
        );
    }

    public function test_it_has_no_schema_but_can_be_explained(): void
    {
        $lookup = self::names([1]);
        $joined = self::ids()
            ->joinEach($lookup, join_on(['id' => 'id']))
            ->select('name');

        self::assertFails(DataDependentSchemaException::class, 'joinEach()', $joined->schema(...));

        foreach (Stage::cases() as $stage) {
            self::assertStringContainsString('JoinEach', $joined->explain()->toString($stage));
        }

        self::assertSame([], $lookup->asked);
    }

    private static function ids(): DataFrame
    {
        return self::flow()
            ->read(from_array(array_map(static fn($id) => ['id' => $id], range(1, 5)))->withBatchSize(2));
    }

    private static function names(array $known): Lookup
    {
        return new Lookup(static fn(array $ids) => from_array(array_map(static fn($id) => [
            'id' => $id,
            'name' => "n{$id}",
        ], array_values(array_intersect($ids, $known)))));
    }
}
