<?php

declare(strict_types=1);

namespace Flow\Tests\Chain;

use Flow\ETL\API\DataFrame;
use Flow\Tests\Chain\Fixtures\LargeRows;
use Flow\Tests\Support\Confined;
use Flow\Tests\Support\FlowTestCase;
use Generator;
use PHPUnit\Framework\Attributes\DataProvider;

use function Flow\ETL\Adapter\CSV\from_csv;
use function Flow\ETL\DSL\data_frame;
use function Flow\ETL\DSL\definition_from_type;
use function Flow\ETL\DSL\from_array;
use function Flow\ETL\DSL\schema;
use function Flow\Types\DSL\type_list;
use function Flow\Types\DSL\type_map;
use function Flow\Types\DSL\type_optional;
use function Flow\Types\DSL\type_string;
use function Flow\Types\DSL\type_structure;

/** Wide rows and long values make shorter batches, the same on every backend. */
final class LargeRowsTest extends FlowTestCase
{
    public static function sources(): iterable
    {
        foreach (['csv', 'json', 'jsonl', 'parquet', 'floe', 'cache', 'generator'] as $source) {
            yield $source => [$source];
        }
    }

    /** @dataProvider sources */
    #[DataProvider('sources')]
    public function test_a_batch_ends_with_the_row_that_brings_it_to_8_mib(string $kind): void
    {
        $frame = $this->stored($kind, LargeRows::texts(...array_fill(0, 10, 1 << 20)));

        self::assertSame([8, 2], self::sizes($frame));
        self::assertSame(range(0, 9), $frame->fetch()->reduceToArray('id'));
    }

    public function test_wide_rows_make_short_batches_unless_a_size_is_given(): void
    {
        $names = array_map(static fn(int $number): string => "c{$number}", range(1, 1000));
        $path = $this->file('wide.csv', implode(',', $names) . "\n" . str_repeat(str_repeat('7,', 999) . "7\n", 270));

        self::assertSame([262, 8], self::sizes(self::flow()->read(from_csv($path))));
        self::assertSame([265, 5], self::sizes(self::flow()->read(from_csv($path)->withBatchSize(265))));
    }

    public function test_a_given_size_holds_for_long_values_too(): void
    {
        $rows = iterator_to_array(LargeRows::texts(...array_fill(0, 10, 1 << 20)));

        self::assertSame([9, 1], self::sizes(self::flow()->read(from_array($rows)->withBatchSize(9))));
        self::assertSame([9, 1], self::sizes(self::flow()->read(from_array($rows))->batchSize(9)));
        self::assertSame([8, 2], self::sizes(self::flow()->read(from_array($rows))->batchSize(9)->sortBy('id')));
    }

    public function test_what_lists_maps_and_structures_hold_counts(): void
    {
        $type = type_structure([
            'list' => type_list(type_optional(type_string())),
            'map' => type_map(type_string(), type_string()),
        ]);
        // Three arrays of 256 bytes and six members of 48, with their texts, come to 1 MiB and then to a byte less.
        $sizes = static fn(int $less): array => self::sizes(
            self::flow()->read(from_array(array_merge(...array_fill(0, 10, [
                ['x' => null],
                ['x' => ['list' => [null, 'ab'], 'map' => ['7' => str_repeat('x', (1 << 20) - 1059 - $less)]]],
            ])), schema(definition_from_type('x', $type, true)))),
        );

        self::assertSame([[16, 4], [18, 2]], [$sizes(0), $sizes(1)]);
    }

    /** @dataProvider sources */
    #[DataProvider('sources')]
    public function test_a_value_that_cannot_fit_is_refused_without_a_fatal_error(string $kind): void
    {
        if ($kind !== 'generator') {
            $this->stored($kind, LargeRows::texts(1, 1, 24 << 20, 1));
        }

        self::assertMatchesRegularExpression('/^refused: .*memory_limit/', Confined::call(
            [LargeRows::class, 'copy'],
            [$kind, $this->path()],
            ['memory_limit' => '48M'],
        ));
    }

    public function test_a_line_past_the_limit_in_an_archive_is_refused_too(): void
    {
        $this->file('rows.csv.gz', gzencode("a,b\n1,2\n3,") . str_repeat(gzencode(str_repeat('x', 1 << 20)), 80));

        self::assertMatchesRegularExpression('/^refused: .*line 3: the record is longer than .*withMaxRecordBytes/', Confined::call(
            [LargeRows::class, 'copy'],
            ['csv.gz', $this->path()],
            ['memory_limit' => '128M'],
        ));
    }

    private function stored(string $kind, Generator $rows): DataFrame
    {
        if ($kind === 'parquet') {
            self::requireExtension();
        }

        $flow = data_frame(self::config()->cacheDir($this->path()));
        $frame = $flow->read(from_array($rows));

        if ($kind === 'generator') {
            return $frame;
        }

        [$source, $sink] = LargeRows::format($kind, $this->path());
        ($sink === null ? $frame->cache('rows') : $frame->write($sink))->run();

        return $flow->read($source);
    }

    /** @return list<int> */
    private static function sizes(DataFrame $frame): array
    {
        return array_map(count(...), iterator_to_array($frame->get(), false));
    }
}
