<?php

declare(strict_types=1);

namespace Flow\Tests\CSV;

use Flow\ETL\Adapter\CSV\IO\Extractor\CSVExtractor;
use Flow\ETL\API\Config\ConfigBuilder;
use Flow\ETL\Foundation\Exception\CorruptedRecordException;
use Flow\ETL\Foundation\Exception\RuntimeException;
use Flow\ETL\Foundation\Exception\SchemaMismatchException;
use Flow\ETL\Values\Column\PhpBackend;

use function Flow\ETL\DSL\config_builder;
use function Flow\ETL\DSL\data_frame;
use function Flow\ETL\DSL\int_schema;
use function Flow\ETL\DSL\schema;
use function Flow\ETL\DSL\str_schema;

/**
 * Damaged files give the same rows, and then the same error, whatever the backend, the threads and the block size.
 * FLOW_CSV_SEEDS=1000-9000 tries other files.
 */
final class MutationTest extends CSVTestCase
{
    public function test_mutated_files_read_alike(): void
    {
        $seeds = getenv('FLOW_CSV_SEEDS');

        foreach (range(...array_map(intval(...), explode('-', $seeds === false ? '1-400' : $seeds))) as $seed) {
            $file = new MutatedFile($seed);

            self::assertReadAlike($file->configure($this->csv($file->content)), $seed);
        }
    }

    public function test_a_file_cut_at_any_byte_reads_alike(): void
    {
        $content = "\u{FEFF}id;note;sum\r\n1;\"a;\r\n\"\"b\"\"\";1.234\r\n\r\n2; \"ż\" ;1.234,5\r\n3;;-7\r\n";

        for ($length = 0; $length <= strlen($content); $length++) {
            self::assertReadAlike($this->csv(substr($content, 0, $length)), $length);
        }
    }

    public function test_the_first_bad_record_is_reported_on_any_thread_count(): void
    {
        $good = str_repeat("1,\"a\nb\"\n", 700);
        $source = $this->csv("id,text\n{$good}oops,a\n" . str_repeat("2\n3,\"x\"y\n{$good}", 5) . '4,"open');
        $source->withSchema(schema(int_schema('id'), str_schema('text')));

        foreach ([1, 2, 3, 8] as $threads) {
            $outcome = self::outcome($source, self::config()->threads($threads)->morselRows(4));

            self::assertCount(700, $outcome['rows']);
            self::assertStringContainsString('data.csv", line 1402: column "id" holds "oops"', $outcome['error']);
        }
    }

    private static function assertReadAlike(CSVExtractor $source, int $seed): void
    {
        $expected = self::outcome($source, config_builder()->backend(new PhpBackend()));
        $config = self::config()
            ->threads(1 + ($seed % 3))
            ->morselRows([1, 2, 5, 16_384][$seed % 4]);

        self::assertSame(
            $expected,
            self::outcome($source->withCharactersReadInLine(1 + ($seed % 50)), $config),
            "Seed {$seed}",
        );
    }

    private static function outcome(CSVExtractor $source, ConfigBuilder $config): array
    {
        $outcome = [];

        try {
            $frame = data_frame($config)->read($source);
            $outcome['schema'] = $frame->schema()->toString();

            foreach ($frame->getEachAsArray() as $row) {
                $outcome['rows'][] = serialize($row);
            }
        } catch (RuntimeException|SchemaMismatchException $failure) {
            $outcome['error'] = $failure->getMessage();

            self::assertMatchesRegularExpression(
                $failure instanceof CorruptedRecordException ? '/data\.csv", line \d+: .+ with\w+\(/s' : '/data\.csv/',
                $outcome['error'],
            );
        }

        return $outcome;
    }
}
