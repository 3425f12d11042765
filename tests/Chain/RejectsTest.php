<?php

declare(strict_types=1);

namespace Flow\Tests\Chain;

use Flow\ETL\Adapter\CSV\IO\Extractor\CSVExtractor;
use Flow\ETL\Adapter\JSON\IO\Extractor\JsonLinesExtractor;
use Flow\ETL\Planning\Logical\Stage;
use PHPUnit\Framework\Attributes\DataProvider;

use function Flow\ETL\Adapter\CSV\from_csv;
use function Flow\ETL\Adapter\JSON\from_json_lines;
use function Flow\ETL\Adapter\JSON\to_json_lines;
use function Flow\ETL\DSL\data_frame;
use function Flow\ETL\DSL\int_schema;
use function Flow\ETL\DSL\ref;
use function Flow\ETL\DSL\schema;
use function Flow\ETL\DSL\str_schema;
use function Flow\ETL\DSL\to_array;

final class RejectsTest extends ChainTestCase
{
    private const ROWS = 3000;
    private const EVERY = 100;

    private const BAD_CSV = ['1', '1,a,surplus', 'one,a', '"1"x,a', "one,\"a\nb\""];
    private const BAD_JSON = [
        '{"n":1,"v":{"tags":["a",',
        '{"n":1} x',
        '[1]',
        "{\"n\":1,\"v\":{\"tags\":[\"\xFF\"]}}",
        '{"v":{"tags":["a"]},"n":"one"}',
    ];

    public static function files(): iterable
    {
        foreach (['csv', 'csv.gz', 'jsonl', 'jsonl.gz'] as $extension) {
            yield "{$extension}, LF" => [$extension, "\n"];
            yield "{$extension}, CRLF" => [$extension, "\r\n"];
        }

        yield 'csv, CR' => ['csv', "\r"];
    }

    /** @dataProvider files */
    #[DataProvider('files')]
    public function test_bad_records_are_rejected_with_their_places_and_nothing_is_declined(
        string $extension,
        string $break,
    ): void {
        [$source, $expected] = $this->damaged($extension, $break);

        foreach ([[1, 16_384], [4, 3], [4, 100]] as [$threads, $morselRows]) {
            [$rejects, $rows] = [[], []];
            $frame = data_frame(self::config()->threads($threads)->morselRows($morselRows))
                ->read($source->withCorruptedRecords(to_array($rejects)))
                ->select('n');

            self::assertSame([], $frame->write(to_array($rows))->run(analyze: true)->declines());
            self::assertSame(range(1, self::ROWS), array_column($rows, 'n'));
            self::assertSame($expected, array_map(static fn(array $reject): array => [
                $reject['offset'],
                $reject['line'],
                $reject['record'],
            ], $rejects));
        }
    }

    public function test_rejects_do_not_change_where_a_source_is_read(): void
    {
        foreach (['csv', 'jsonl'] as $extension) {
            $rejects = [];
            $source = $this->damaged($extension, "\n")[0]->withSchema(schema(int_schema('n'), str_schema('v')));
            $runs = static fn(): array => array_values(preg_grep('/Runs:/', explode(
                "\n",
                self::flow()->read($source)->explain()->toString(Stage::execution),
            )));
            $without = $runs();
            $source->withCorruptedRecords(to_array($rejects));

            self::assertNotSame([], $without);
            self::assertSame($without, $runs());
        }
    }

    public function test_a_read_that_ends_early_rejects_only_what_it_got_to(): void
    {
        foreach (['csv', 'jsonl'] as $extension) {
            $rejects = [];
            $source = $this->damaged($extension, "\n")[0]->withBatchSize(250)->withCorruptedRecords(to_array($rejects));

            self::assertCount(300, self::flow()->read($source)->limit(300)->fetch());
            self::assertCount(2, array_splice($rejects, 0));
            self::assertCount(1, self::flow()->read($source)->filter(ref('n')->greaterThan(300))->limit(1)->fetch());
            self::assertCount(4, $rejects);
        }
    }

    public function test_a_row_that_only_php_reads_keeps_its_place_among_rejects(): void
    {
        $rejects = [];
        $source = from_csv($this->file('n.csv', "n,v\n1,a\nx,a\n2\n3\n4,a\ny,a\n5\n6,a\n"))
            ->withSchema(schema(int_schema('n'), str_schema('v', true)))
            ->withMissingColumnsAsNull()
            ->withCorruptedRecords(to_array($rejects));

        self::assertSame(range(1, 6), self::column(self::flow()->read($source)));
        self::assertSame([3, 7], array_column($rejects, 'line'));
    }

    public function test_a_file_of_nothing_but_bad_records_rejects_them_all(): void
    {
        $rejects = [];
        $source = from_csv($this->file('n.csv', "n,v\n" . str_repeat("x,a\n", 2500)))
            ->withSchema(schema(int_schema('n'), str_schema('v')))
            ->withCorruptedRecords(to_array($rejects));

        self::assertSame(0, self::flow()->read($source)->count());
        self::assertSame(range(2, 2501), array_column($rejects, 'line'));
    }

    public function test_garbled_bytes_in_a_reject_do_not_fail_the_file_that_it_goes_to(): void
    {
        $source = from_csv($this->file('n.csv', "n\n1\n\xFFż\n2\n"))->withSchema(schema(int_schema('n')));
        $source->withCorruptedRecords(to_json_lines($this->path('rejects.jsonl')));

        self::assertSame([1, 2], self::column(self::flow()->read($source)));

        $reject = json_decode(file_get_contents($this->path('rejects.jsonl')), true);

        self::assertSame([3, '\377\305\274'], [$reject['line'], $reject['record']]);
        self::assertSame(["\xFFż"], array_map(stripcslashes(...), $reject['fields']));
    }

    /** @return array{CSVExtractor|JsonLinesExtractor, list<array{int, int, string}>} with its rejects */
    private function damaged(string $extension, string $break): array
    {
        $isCsv = str_starts_with($extension, 'csv');
        [$text, $line, $faults] = $isCsv ? ["n,v{$break}", 2, self::BAD_CSV] : ['', 1, self::BAD_JSON];
        $rejects = [];

        for ($n = 1; $n <= self::ROWS; $n++, $line++) {
            $text .= ($isCsv ? "{$n},a" : "{\"n\":{$n},\"v\":{\"tags\":[\"a\"]}}") . $break;

            if (($n % self::EVERY) === 0) {
                $bad = $faults[count($rejects) % count($faults)];
                $rejects[] = [strlen($text), $line + 1, $bad];
                $line += 1 + substr_count($bad, "\n");
                $text .= $bad . $break;
            }
        }

        $path = $this->file("in.{$extension}", str_ends_with($extension, '.gz') ? gzencode($text) : $text);

        return [$isCsv ? from_csv($path) : from_json_lines($path), $rejects];
    }
}
