<?php

declare(strict_types=1);

namespace Flow\Tests\Listing;

use Flow\ETL\Foundation\Exception\SourcePathException;
use Flow\ETL\Foundation\Exception\WriteException;
use Flow\Tests\Support\DatasetTestCase;
use Flow\Tests\Support\Format;
use Flow\Tests\Support\Formats;
use PHPUnit\Framework\Attributes\DataProvider;

use function Flow\ETL\DSL\files;

final class TablesTest extends DatasetTestCase
{
    /** @dataProvider formats */
    #[DataProvider('formats')]
    public function test_table_with_a_log_is_refused_by_name(Format $format): void
    {
        $logs = [
            'Delta' => '_delta_log/00000000000000000000.json',
            'Hudi' => '.hoodie/hoodie.properties',
            'Iceberg' => 'metadata/00001-5f2c0a1e-7d54-4b6e-9c1a-3e8f0b7d2a64.metadata.json',
        ];

        foreach ($logs as $name => $log) {
            $this->file("{$name}/t/{$log}", '{}');
            $this->plant($format, "{$name}/t/data/k=1/f.ext");
            $loader = $format->to($this->path("{$name}/t/f.ext"))->partitionBy('k');

            foreach (['', 't', 't/data', 't/data/k=1', 't/data/k=*/*.ext', 't/**/*.ext'] as $path) {
                self::assertFails(
                    SourcePathException::class,
                    "{$name} format",
                    fn() => $this->ids($format, "{$name}/{$path}"),
                );
            }

            self::assertFails(
                WriteException::class,
                "{$name} format",
                static fn() => self::write([['id' => 1, 'k' => 2]], $loader),
            );
            self::assertSame([1], $this->ids($format, "{$name}/t/data/k=1/f.ext"));
            self::assertSame(
                1,
                self::flow()
                    ->read(files($this->path("{$name}/t/data")))
                    ->count(),
            );
        }
    }

    /** @dataProvider formats */
    #[DataProvider('formats')]
    public function test_folder_named_metadata_and_a_table_beside_the_files_are_no_obstacle(Format $format): void
    {
        $this->plant($format, 'data/f.ext', 'metadata/g.ext', 'table/_delta_log/0.ext');

        self::assertSame([1, 2], $this->ids($format, ''));
    }

    public function test_parquet_files_need_no_extension(): void
    {
        $format = Formats::all()['parquet'] ?? self::markTestSkipped('Needs the extension.');
        $this->plant($format, 'k=1/20250101_120000_00007_abcde', 'k=2/000000_0', 'k=2/f.ext', 'k=2/f.ext.bak');
        $this->file('README', 'Not data.');
        $this->file('k=1_$folder$', '');

        self::assertSame([1, 2, 3], $this->ids($format, ''));
    }
}
