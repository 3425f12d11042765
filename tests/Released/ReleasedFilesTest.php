<?php

declare(strict_types=1);

namespace Flow\Tests\Released;

use Flow\ETL\IO\Extractor;
use Flow\Tests\Support\EveryType;
use Flow\Tests\Support\FlowTestCase;

use function Flow\ETL\Adapter\CSV\from_csv;
use function Flow\ETL\Adapter\CSV\to_csv;
use function Flow\ETL\Adapter\JSON\from_json;
use function Flow\ETL\Adapter\JSON\from_json_lines;
use function Flow\ETL\Adapter\Parquet\from_parquet;
use function Flow\ETL\DSL\append;
use function Flow\ETL\DSL\data_frame;
use function Flow\ETL\DSL\from_array;
use function Flow\ETL\DSL\from_cache;
use function Flow\ETL\DSL\overwrite;
use function Flow\Floe\DSL\from_floe;

/** What a release stored opens whole. Each folder here was filled by write.php, with the commit that names it. */
final class ReleasedFilesTest extends FlowTestCase
{
    private const RELEASE = __DIR__ . '/1c7b794';

    public static function datasets(): iterable
    {
        foreach (['csv', 'json', 'jsonl', 'parquet', 'floe'] as $format) {
            foreach (['single', 'appended', "appended/s.{$format}", 'partitioned'] as $path) {
                yield "{$format}/{$path}" => [$format, $path];
            }
        }

        yield 'csv/packed' => ['csv', 'packed'];
    }

    /** @dataProvider datasets */
    public function test_a_dataset_opens_whole(string $format, string $path): void
    {
        $source = static fn() => self::source($format, self::RELEASE . "/{$format}/{$path}");
        $expected = Shipments::rows();

        // That release wrote '' and null alike into CSV cells.
        if ($format === 'csv' && $path !== 'partitioned') {
            $expected[5]['city'] = null;
        }

        self::assertSame(
            self::serialized($expected),
            self::serialized(self::byId($source()->withSchema(Shipments::schema()))),
        );

        foreach (['id', 'note', 'weight', 'paid', 'city'] as $column) {
            self::assertSame(array_column($expected, $column), array_column(self::byId($source()), $column), $column);
        }
    }

    public function test_rows_of_nulls_and_placeholders_open(): void
    {
        $read = static fn(string $path): array => self::flow()
            ->read(from_csv(self::RELEASE . "/csv/{$path}"))
            ->fetch()
            ->toArray();

        self::assertSame(array_column(Shipments::rows(), 'weight'), array_column($read('one-column.csv'), 'weight'));
        self::assertSame(array_column(Shipments::rows(), 'paid'), array_column($read('row-of-nulls.csv'), 'paid'));
        self::assertSame([1 => 'Łódź', 2 => '東京'], array_column($read('placeholder/{city}/*.csv'), 'city', 'id'));
    }

    public function test_the_cache_and_floe_keep_every_type(): void
    {
        $flow = data_frame(self::config()->cacheDir($this->copied('cache')));
        $expected = EveryType::exactly($flow->read(from_array(EveryType::rows(), EveryType::schema())));

        self::assertSame($expected, EveryType::exactly($flow->read(from_cache('every type'))));
        self::assertSame(
            $expected,
            EveryType::exactly($flow->read(from_floe(self::RELEASE . '/floe/every-type.floe'))),
        );
        self::assertSame(
            self::serialized(Shipments::rows()),
            self::serialized($flow->read(from_cache('shipments'))->fetch()->toArray()),
        );
    }

    public function test_an_overwrite_finds_the_partition_and_its_appended_files(): void
    {
        $lake = $this->copied('csv/partitioned');

        self::flow()
            ->read(from_array([['id' => 7] + Shipments::rows()[0]], Shipments::schema()))
            ->write(to_csv("{$lake}/s.csv")->partitionBy('city')->saveMode(overwrite()))
            ->run();

        self::assertSame([2, 3, 4, 6, 7], array_column(self::byId(from_csv($lake)), 'id'));
    }

    public function test_rows_appended_today_come_after_those_of_the_release(): void
    {
        $file = $this->copied('csv/appended') . '/s.csv';

        self::flow()
            ->read(from_array([['id' => 7] + Shipments::rows()[0]], Shipments::schema()))
            ->write(to_csv($file)->saveMode(append()))
            ->run();

        self::assertSame(range(1, 7), self::flow()->read(from_csv($file))->fetch()->reduceToArray('id'));
    }

    private static function source(string $format, string $path): Extractor
    {
        if ($format === 'parquet') {
            self::requireExtension();
        }

        return match ($format) {
            'csv' => from_csv($path),
            'json' => from_json($path),
            'jsonl' => from_json_lines($path),
            'parquet' => from_parquet($path),
            'floe' => from_floe($path),
        };
    }

    private static function byId(Extractor $source): array
    {
        return self::flow()->read($source)->sortBy('id')->fetch()->toArray();
    }

    private static function serialized(array $rows): array
    {
        return array_map(static fn(array $row): array => array_map(serialize(...), $row), $rows);
    }

    private function copied(string $folder): string
    {
        exec('cp -R ' . escapeshellarg(self::RELEASE . "/{$folder}") . ' ' . escapeshellarg($this->path('copy')));

        return $this->path('copy');
    }
}
