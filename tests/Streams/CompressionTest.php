<?php

declare(strict_types=1);

namespace Flow\Tests\Streams;

use Flow\ETL\Foundation\Exception\CorruptedRecordException;
use Flow\ETL\Foundation\Exception\InvalidFileFormatException;
use Flow\ETL\Foundation\Exception\StreamException;
use PHPUnit\Framework\Attributes\DataProvider;

use function Flow\ETL\Adapter\CSV\from_csv;
use function Flow\ETL\Adapter\CSV\to_csv;
use function Flow\ETL\DSL\append;
use function Flow\ETL\DSL\data_frame;
use function Flow\ETL\DSL\int_schema;
use function Flow\ETL\DSL\overwrite;
use function Flow\ETL\DSL\ref;
use function Flow\ETL\DSL\schema;
use function Flow\ETL\DSL\sum;

final class CompressionTest extends StreamTestCase
{
    public static function extensions(): iterable
    {
        yield 'gzip' => ['gz'];

        if (extension_loaded('flow_php')) {
            yield 'zstd' => ['zst'];
        }
    }

    /** @dataProvider extensions */
    #[DataProvider('extensions')]
    public function test_partitions_are_appended_to_overwritten_and_read_back(string $extension): void
    {
        $loader = to_csv($this->path("set/part.csv.{$extension}"))->partitionBy('id');
        self::write($loader);
        self::write($loader->saveMode(append()));

        self::assertCount(4, glob($this->path("set/id=*/part*.csv.{$extension}")));
        self::assertSame(['Zoë', 'Zoë', 'a,b', 'a,b'], array_column(self::rows(from_csv($this->path('set'))), 'name'));

        self::write($loader->saveMode(overwrite()));

        self::assertCount(2, self::rows(from_csv($this->path("set/id=*/*.csv.{$extension}"))));
    }

    /** @dataProvider extensions */
    #[DataProvider('extensions')]
    public function test_a_cut_or_damaged_archive_is_never_a_short_read(string $extension): void
    {
        $path = $this->path("whole.csv.{$extension}");
        self::flow()
            ->read(from_csv($this->file('in.csv', self::longCsv(3000))))
            ->write(to_csv($path))
            ->run();
        $whole = file_get_contents($path);
        $middle = intdiv(strlen($whole), 2);

        foreach ([
            '',
            substr($whole, 0, 3),
            substr($whole, 0, $middle),
            substr($whole, 0, -1),
            substr_replace($whole, ~$whole[$middle], $middle, 1),
            "{$whole}trailing text",
            self::CSV,
        ] as $bytes) {
            $source = from_csv($this->file("bad.csv.{$extension}", $bytes));

            self::assertFails(
                InvalidFileFormatException::class,
                ['Cannot unpack', "bad.csv.{$extension}"],
                static fn() => self::rows($source),
            );
        }
    }

    public function test_a_cut_far_past_the_sample_fails_the_run_and_publishes_nothing(): void
    {
        $source = from_csv($this->file('in.csv.gz', substr(gzencode(self::longCsv(150_000), 1), 0, -9)));
        $frame = self::flow()
            ->read($source)
            ->write(to_csv($this->path('out.csv')));

        self::assertSame(['id', 'name'], $frame->schema()->names());
        self::assertFails(InvalidFileFormatException::class, 'Cannot unpack', $frame->run(...));
        self::assertFileDoesNotExist($this->path('out.csv'));
    }

    public function test_a_long_gzip_file_is_one_member(): void
    {
        $line = str_repeat('x', 63) . "\n";

        // Workers pack chunks of 128 KiB, and the last may be empty.
        foreach ([self::longCsv(120_000), "{$line}" . str_repeat(strtr($line, 'x', 'y'), 4095)] as $number => $text) {
            $path = $this->path("{$number}.csv.gz");
            self::flow()
                ->read(from_csv($this->file('in.csv', $text)))
                ->write(to_csv($path))
                ->run();

            self::assertSame(md5($text), md5(gzdecode(file_get_contents($path))));
        }
    }

    /** @dataProvider extensions */
    #[DataProvider('extensions')]
    public function test_archives_that_are_unpacked_at_once_give_their_rows_and_errors_in_order(string $extension): void
    {
        $path = $this->path("whole.csv.{$extension}");
        self::flow()
            ->read(from_csv($this->file('in.csv', self::longCsv(20_000))))
            ->write(to_csv($path))
            ->run();
        $whole = file_get_contents($path);

        foreach ([$whole, $whole, $whole, substr($whole, 0, -1), $whole] as $number => $bytes) {
            $this->file("set/{$number}.csv.{$extension}", $bytes);
        }

        $ids = [];
        $frame = data_frame(self::config()->threads(4))
            ->read(from_csv($this->path('set'), schema: schema(int_schema('id'))));

        self::assertFails(
            InvalidFileFormatException::class,
            ['Cannot unpack', '3.csv'],
            static function () use ($frame, &$ids): void {
                foreach ($frame->get() as $rows) {
                    array_push($ids, ...$rows->reduceToArray('id'));
                }
            },
        );
        self::assertTrue(array_merge(...array_fill(0, 3, range(1, 20_000))) === array_slice($ids, 0, 60_000));
    }

    public function test_an_archive_that_is_replaced_meanwhile_is_read_as_it_was(): void
    {
        $path = $this->file('in.csv.gz', gzencode(self::longCsv(50_000), 1));
        $count = 0;

        foreach (self::flow()
            ->read(from_csv($path, schema: schema(int_schema('id'))))
            ->get() as $rows) {
            rename($this->file('new.gz', gzencode(self::CSV)), $path);
            $count += $rows->count();
        }

        self::assertSame(50_000, $count);
    }

    public function test_every_member_is_read_wherever_it_ends(): void
    {
        $members = array_map(gzencode(...), ['', ...str_split(self::longCsv(20_000), 70_001), '']);
        $frame = self::flow()->read(from_csv($this->file('IN.CSV.GZ', implode('', $members))));

        self::assertSame(
            [['id_sum' => 200_010_000]],
            $frame
                ->aggregate([sum(ref('id'))])
                ->fetch()
                ->toArray(),
        );
    }

    public function test_a_directory_may_mix_many_plain_and_packed_files(): void
    {
        foreach (range(10, 49) as $id) {
            ($id % 3) === 0
                ? $this->file("set/{$id}.csv", "id\n{$id}\n")
                : $this->file("set/{$id}.csv.gz", gzencode("id\n {$id}"));
        }

        $this->file('set/notes.txt.gz', gzencode('other'));

        self::assertSame(range(10, 49), array_column(self::rows(from_csv($this->path('set'))), 'id'));
    }

    public function test_a_late_bad_record_is_named_by_its_line_in_the_unpacked_text(): void
    {
        $source = from_csv($this->file('in.csv.gz', gzencode(self::longCsv(300_000) . "oops,x\n", 1)));
        $source->withSchema(schema(int_schema('id')));

        $failure = self::assertFails(
            CorruptedRecordException::class,
            'oops',
            static fn() => self::flow()
                ->read($source)
                ->aggregate([sum(ref('id'))])
                ->fetch(),
        );
        self::assertSame(300_002, $failure->recordLine);
    }

    public function test_an_archive_is_known_by_its_first_bytes_whatever_its_name(): void
    {
        self::assertSame(self::ROWS, self::rows(from_csv($this->file('export.csv', gzencode(self::CSV)))));
    }

    public function test_the_zlib_wrapper_is_not_unpacked_or_packed_twice(): void
    {
        $url = "compress.zlib://{$this->path('out.csv.gz')}";
        self::write(to_csv($url));

        self::assertSame(self::CSV, gzdecode(file_get_contents($this->path('out.csv.gz'))));
        self::assertSame(self::ROWS, self::rows(from_csv($url)));
        self::assertFails(\Exception::class, 'exists', static fn() => self::write(to_csv($url)));

        $this->file('out.csv.gz', substr(gzencode(self::CSV), 0, -3));
        self::assertFails(
            InvalidFileFormatException::class,
            'Cannot unpack',
            static fn() => self::rows(from_csv($url)),
        );
    }

    public function test_zstd_says_that_it_needs_the_extension(): void
    {
        if (extension_loaded('flow_php')) {
            self::markTestSkipped('Needs a PHP without the flow_php extension.');
        }

        self::assertFails(StreamException::class, 'flow_php', fn() => self::write(to_csv($this->path('out.csv.zst'))));
        self::assertFails(
            StreamException::class,
            'flow_php',
            fn() => self::rows(from_csv($this->file('in.csv.zst', 'x'))),
        );
    }
}
