<?php

declare(strict_types=1);

namespace Flow\Tests\Frame;

use Flow\ETL\Adapter\CSV\IO\Extractor\CSVExtractor;
use Flow\ETL\API\DataFrame;
use Flow\ETL\Foundation\Exception\SchemaNotDerivableException;
use Flow\ETL\IO\Loader;
use Flow\Tests\Frame\Fixtures\RecordingLoader;
use Flow\Tests\Support\FlowTestCase;

use function Flow\ETL\Adapter\CSV\from_csv;
use function Flow\ETL\Adapter\CSV\to_csv;
use function Flow\ETL\DSL\df;
use function Flow\ETL\DSL\discover_pivot_values;
use function Flow\ETL\DSL\from_all;
use function Flow\ETL\DSL\from_array;
use function Flow\ETL\DSL\from_cache;
use function Flow\ETL\DSL\int_schema;
use function Flow\ETL\DSL\join_on;
use function Flow\ETL\DSL\ref;
use function Flow\ETL\DSL\schema;
use function Flow\ETL\DSL\str_schema;
use function Flow\ETL\DSL\sum;
use function Flow\Floe\DSL\from_floe;
use function Flow\Floe\DSL\to_floe;

/** The extra read of `discover_pivot_values()` must leave no trace. */
final class PivotDiscoveryTest extends FlowTestCase
{
    private const PIVOTED = [['id' => 1, 'x' => 1]];

    public function test_a_cache_is_replaced_only_by_the_real_run(): void
    {
        $flow = df(self::config()->cacheDir($this->path('cache')));
        $flow
            ->read(from_array([['id' => 0]]))
            ->cache('rows')
            ->run();
        $cached = static fn(): array => $flow->read(from_cache('rows'))->fetch()->reduceToArray('id');

        $pivoted = self::pivoted($flow->read(from_array([['id' => 1, 'kind' => 'x']]))->cache('rows'));

        self::assertSame([0], $cached());
        self::assertSame(self::PIVOTED, $pivoted->fetch()->toArray());
        self::assertSame([1], $cached());
    }

    public function test_corrupted_records_reach_their_loader_once(): void
    {
        $rejects = new RecordingLoader();
        $pivoted = self::pivoted(self::flow()->read($this->source($rejects)));

        self::assertSame([], $rejects->events);
        self::assertSame(self::PIVOTED, $pivoted->fetch()->toArray());
        self::assertSame([3], array_column($rejects->rows, 'line'));
    }

    public function test_the_rejects_file_of_a_joined_frame_is_written_by_the_real_run(): void
    {
        $right = self::flow()->read($this->source(to_csv($this->path('rejects.csv'))));
        $pivoted = self::pivoted(
            self::flow()
                ->read(from_array([['id' => 1]]))
                ->join($right, join_on(['id' => 'id'])),
        );

        self::assertFileDoesNotExist($this->path('rejects.csv'));
        self::assertSame(self::PIVOTED, $pivoted->fetch()->toArray());
        self::assertCount(2, file($this->path('rejects.csv')));
    }

    public function test_a_format_without_rejects_is_read_as_it_is(): void
    {
        $path = $this->path('rows.floe');
        self::flow()
            ->read(from_array([['id' => 1, 'kind' => 'x']]))
            ->write(to_floe($path))
            ->run();

        self::assertSame(
            self::PIVOTED,
            self::pivoted(self::flow()->read(from_floe($path)))
                ->fetch()
                ->toArray(),
        );
    }

    public function test_rejects_inside_from_all_are_written_once(): void
    {
        $rejects = new RecordingLoader();
        $frame = self::pivoted(self::flow()->read(from_all($this->source($rejects))));

        self::assertSame(self::PIVOTED, $frame->fetch()->toArray());
        self::assertCount(1, $rejects->rows);
    }

    public function test_rejects_inside_from_cache_are_refused(): void
    {
        $rejects = new RecordingLoader();

        $frame = df(self::config()->cacheDir($this->path('cache')))->read(from_cache('none', $this->source($rejects)));

        self::assertFails(
            SchemaNotDerivableException::class,
            ['withCorruptedRecords()', 'pivot_values()'],
            static fn(): DataFrame => self::pivoted($frame),
        );
        self::assertSame([], $rejects->rows);
    }

    private function source(Loader $rejects): CSVExtractor
    {
        return from_csv($this->file('rows.csv', "id,kind\n1,x\nbad,y\n"))
            ->withSchema(schema(int_schema('id'), str_schema('kind')))
            ->withCorruptedRecords($rejects);
    }

    private static function pivoted(DataFrame $frame): DataFrame
    {
        return $frame->groupBy('id')->pivot(ref('kind'), discover_pivot_values())->aggregate(sum('id'));
    }
}
