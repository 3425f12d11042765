<?php

declare(strict_types=1);

namespace Flow\Tests\Streams;

use Closure;
use Flow\ETL\API\DataFrame;
use Flow\ETL\Foundation\Exception\RuntimeException;
use Flow\ETL\IO\Extractor;
use PHPUnit\Framework\Attributes\DataProvider;

use function Flow\ETL\Adapter\CSV\from_csv;
use function Flow\ETL\Adapter\JSON\from_json;
use function Flow\ETL\Adapter\JSON\from_json_lines;
use function Flow\ETL\DSL\call;
use function Flow\ETL\DSL\data_frame;
use function Flow\ETL\DSL\from_array;
use function Flow\ETL\DSL\infer_schema;
use function Flow\ETL\DSL\join_on;
use function Flow\Types\DSL\type_integer;

/** Every row of a file holds that file's edition, so a mix of two files or a part of one shows in the counts. */
final class ChangingFileTest extends StreamTestCase
{
    private const LONG = 12_000;

    public static function changes(): iterable
    {
        foreach (['csv', 'jsonl', 'json', 'csv.gz', 'utf16.csv'] as $format) {
            foreach (['rename', 'rewrite', 'rewrite longer', 'cut', 'delete and create'] as $change) {
                yield "{$format}, {$change}" => [$format, $change];
            }
        }
    }

    /** @dataProvider changes */
    #[DataProvider('changes')]
    public function test_a_change_between_planning_and_reading(string $format, string $change): void
    {
        $path = $this->file("meter.{$format}", self::text($format, 11, 600));
        $new = null;
        $change = static function () use ($path, $format, $change, &$new): int {
            $new ??= self::change($path, $format, $change, 600);

            return 1;
        };

        // A join reads its right side after the plan is made, and before its left side.
        $right = self::flow()
            ->read(from_array([['key' => 0]]))
            ->withColumn('done', call($change, type_integer()));
        $frame = self::flow()
            ->read(self::source($path))
            ->join($right, join_on(['edition' => 'key']));

        self::assertWholeOrRefused(static fn() => $frame->fetch()->toArray(), [11 => 600], $new);
    }

    /** @dataProvider changes */
    #[DataProvider('changes')]
    public function test_a_change_between_two_batches(string $format, string $change): void
    {
        $path = $this->file("meter.{$format}", self::text($format, 11, self::LONG));
        $new = null;
        $read = static function () use ($path, $format, $change, &$new): iterable {
            foreach (self::frame($path)->getEachAsArray() as $row) {
                $new ??= self::change($path, $format, $change, self::LONG);

                yield $row;
            }
        };

        self::assertWholeOrRefused($read, [11 => self::LONG], $new);
    }

    public function test_a_rewrite_that_keeps_the_size_and_both_ends_is_noticed(): void
    {
        $text = static fn(int $edition) => (
            self::text('csv', 11, 500)
            . substr(self::text('csv', $edition, self::LONG), strlen("edition,note\n"))
            . substr(self::text('csv', 11, 500), strlen("edition,note\n"))
        );
        $path = $this->file('meter.csv', $text(22));
        $new = null;
        $read = static function () use ($path, $text, &$new): iterable {
            foreach (self::frame($path)->getEachAsArray() as $row) {
                if ($new === null) {
                    fwrite(fopen($path, 'r+'), $text(33));
                    $new = [11 => 1000, 33 => self::LONG];
                }

                yield $row;
            }
        };

        self::assertWholeOrRefused($read, [11 => 1000, 22 => self::LONG], $new);
    }

    public function test_a_file_that_is_opened_again_for_its_rows_must_be_the_same(): void
    {
        foreach (range(1, 8) as $day) {
            $this->file("days/{$day}.csv", "edition,note\n11,a\n");
        }

        $swap = fn(): int => (int) rename($this->file('new', "note,edition\n5,22\n6,22\n"), $this->path('days/1.csv'));
        $right = self::flow()
            ->read(from_array([['key' => 0]]))
            ->withColumn('done', call($swap, type_integer()));
        $frame = self::flow()
            ->read(from_csv($this->path('days')))
            ->join($right, join_on(['edition' => 'key']));

        self::assertFails(RuntimeException::class, ['1.csv', 'replaced, cut or rewritten'], $frame->fetch(...));
    }

    public function test_an_open_file_that_is_cut_is_refused(): void
    {
        $path = $this->file('meter.csv', self::text('csv', 11, self::LONG));
        $source = from_csv(fopen($path, 'rb'))->inferSchema(infer_schema()->sampleSize(10));
        $cut = static fn(): int => (int) self::change($path, 'csv', 'cut', self::LONG);
        $right = self::flow()
            ->read(from_array([['key' => 0]]))
            ->withColumn('done', call($cut, type_integer()));
        $frame = self::flow()
            ->read($source)
            ->join($right, join_on(['edition' => 'key']));

        self::assertFails(RuntimeException::class, 'replaced, cut or rewritten', $frame->fetch(...));
    }

    public static function logs(): iterable
    {
        yield 'CSV' => ['csv', '', "22,late\n"];
        yield 'JSON lines' => ['jsonl', '', "{\"edition\":22}\n"];
        yield 'an archive' => ['csv.gz', '', gzencode("22,late\n")];
        yield 'CSV in the middle of a line' => ['csv', '22,la', "te\n"];
        yield 'JSON lines in the middle of a line' => ['jsonl', '{"edition":2', "2}\n"];
    }

    /** @dataProvider logs */
    #[DataProvider('logs')]
    public function test_a_growing_file_gives_the_rows_it_had(string $format, string $begun, string $rest): void
    {
        foreach ([3, self::LONG] as $rows) {
            $path = $this->file("log-{$rows}.{$format}", self::text($format, 11, $rows) . $begun);
            $grow = static fn(): int => (int) file_put_contents($path, $rest, FILE_APPEND);
            $right = self::flow()
                ->read(from_array([['key' => 0]]))
                ->withColumn('done', call($grow, type_integer()));
            $frame = self::flow()
                ->read(self::source($path))
                ->join($right, join_on(['edition' => 'key']));

            self::assertSame([11 => $rows], self::editions($frame->fetch()->toArray()));
        }
    }

    public static function formats(): iterable
    {
        yield ['csv'];
        yield ['jsonl'];
    }

    /** @dataProvider formats */
    #[DataProvider('formats')]
    public function test_reads_beside_a_process_that_keeps_replacing_the_file(string $format): void
    {
        $this->file('a', self::text($format, 11, 400));
        $this->file('b', self::text($format, 2222, 700));
        copy($this->path('a'), $path = $this->path("meter.{$format}"));

        $this->beside('copy($n % 2 ? "a" : "b", "next"); rename("next", $argv[1]);', $path, static function () use (
            $path,
        ): void {
            for ($read = 0; $read < 60; $read++) {
                $rows = static fn() => self::flow()->read(self::source($path))->fetch()->toArray();
                $new = [2222 => 700];
                self::assertWholeOrRefused($rows, [11 => 400], $new);
            }
        });
    }

    /** @dataProvider formats */
    #[DataProvider('formats')]
    public function test_reads_beside_a_process_that_keeps_appending(string $format): void
    {
        $path = $this->file("log.{$format}", self::text($format, 11, 400));
        $this->file('line', $format === 'csv' ? "11,late\n" : "{\"edition\":11}\n");

        $this->beside(
            'file_put_contents($argv[1], file_get_contents("line"), FILE_APPEND);',
            $path,
            static function () use ($path): void {
                for ($read = 0, $least = 400; $read < 15; $read++) {
                    $editions = self::editions(self::flow()->read(self::source($path))->fetch()->toArray());

                    self::assertSame([11], array_keys($editions));
                    self::assertGreaterThanOrEqual($least, $editions[11]);
                    $least = $editions[11];
                }
            },
        );
    }

    /** @param ?array<int, int> $new set by the time the read has ended */
    private static function assertWholeOrRefused(Closure $read, array $old, ?array &$new): void
    {
        try {
            $found = self::editions($read());
        } catch (RuntimeException $refusal) {
            self::assertStringContainsString('replaced, cut or rewritten', $refusal->getMessage());

            return;
        }

        self::assertNotNull($new);
        self::assertContains($found, [$old, $new], json_encode($found));
    }

    /** @return array<int, int> the rows of each edition that the file then has */
    private static function change(string $path, string $format, string $change, int $rows): array
    {
        [$edition, $rows] = match ($change) {
            'rewrite' => [22, $rows],
            'cut' => [11, intdiv($rows * 9, 10)],
            default => [3333, $rows + 50],
        };

        if ($change === 'delete and create') {
            unlink($path);
        }

        file_put_contents($change === 'rename' ? "{$path}.new" : $path, self::text($format, $edition, $rows));

        if ($change === 'rename') {
            rename("{$path}.new", $path);
        }

        return [$edition => $rows];
    }

    private static function editions(iterable $rows): array
    {
        $counts = [];

        foreach ($rows as $row) {
            $counts[$row['edition'] ?? 'none'] = ($counts[$row['edition'] ?? 'none'] ?? 0) + 1;
        }

        return $counts;
    }

    /** Small morsels keep the engine from reading the whole file ahead. */
    private static function frame(string $path): DataFrame
    {
        return data_frame(self::config()->threads(2)->morselRows(512))->read(self::source($path));
    }

    private static function source(string $path): Extractor
    {
        $source = match (pathinfo($path, PATHINFO_EXTENSION)) {
            'jsonl' => from_json_lines($path),
            'json' => from_json($path),
            default => from_csv($path),
        };

        return $source->inferSchema(infer_schema()->sampleSize(10));
    }

    private static function text(string $format, int $edition, int $rows): string
    {
        $notes = array_map(static fn(int $row) => 'n' . md5("{$edition}-{$row}"), range(1, $rows));
        $objects = array_map(static fn(string $note) => "{\"edition\":{$edition},\"note\":\"{$note}\"}", $notes);
        $csv = "edition,note\n{$edition}," . implode("\n{$edition},", $notes) . "\n";

        return match ($format) {
            'csv' => $csv,
            'csv.gz' => gzencode($csv, 0),
            'utf16.csv' => mb_convert_encoding("\u{FEFF}{$csv}", 'UTF-16LE', 'UTF-8'),
            'jsonl' => implode("\n", $objects) . "\n",
            'json' => '[' . implode(",\n", $objects) . "]\n",
        };
    }

    /** Runs a test while another process repeats a step in this test's folder. */
    private function beside(string $step, string $path, Closure $test): void
    {
        $code = "echo 1; for (\$n = 0; \$n < 50000; \$n++) { {$step} usleep(300); }";
        $process = proc_open([PHP_BINARY, '-n', '-r', $code, $path], [1 => ['pipe', 'w']], $pipes, $this->path());

        try {
            self::assertSame('1', fread($pipes[1], 1));
            $test();
        } finally {
            proc_terminate($process, 9);
            proc_close($process);
        }
    }
}
