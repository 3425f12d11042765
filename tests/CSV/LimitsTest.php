<?php

declare(strict_types=1);

namespace Flow\Tests\CSV;

use Flow\ETL\Foundation\Exception\CorruptedRecordException;
use Flow\ETL\Foundation\Exception\InvalidArgumentException;
use Flow\Tests\Support\Php;
use PHPUnit\Framework\Attributes\DataProvider;
use PHPUnit\Framework\Attributes\Group;

use function Flow\ETL\Adapter\CSV\from_csv;
use function Flow\ETL\DSL\int_schema;
use function Flow\ETL\DSL\schema;

final class LimitsTest extends CSVTestCase
{
    public function test_the_record_limit_is_exact(): void
    {
        $source = fn(int $limit, int $readBytes) => $this
            ->csv("n,v\r\n1,a\r\n2,\"b\nbbbbbb\"\r\n3,c\r\n")
            ->withMaxRecordBytes($limit)
            ->withCharactersReadInLine($readBytes);

        foreach ([1, 7, 4096] as $readBytes) {
            self::assertCount(3, self::rows($source(14, $readBytes)));
            self::assertFails(
                CorruptedRecordException::class,
                ['line 3', '13 bytes', 'withMaxRecordBytes()'],
                static fn() => self::rows($source(13, $readBytes)),
            );
            self::assertFails(
                CorruptedRecordException::class,
                ['line 1', '4 bytes'],
                static fn() => self::rows($source(4, $readBytes)),
            );
        }
    }

    public function test_a_high_record_limit_holds_too(): void
    {
        $source = $this->csv("n,v\n1,a\n2," . str_repeat('x', 16 << 20) . "\n")->withSchema(schema(int_schema('n')));

        self::assertFails(
            CorruptedRecordException::class,
            ['line 3', '16 MiB'],
            static fn() => self::rows($source->withMaxRecordBytes(16 << 20)),
        );
        self::assertCount(2, self::rows($source->withMaxRecordBytes(PHP_INT_MAX)));
    }

    public function test_the_column_limit_can_be_lowered_and_raised(): void
    {
        $wide = $this->csv(
            implode(',', range(1, 33_000)) . "\n" . implode(',', range(0, 32_999)),
        )->withSchema(schema(int_schema('33000')));

        self::assertFails(
            CorruptedRecordException::class,
            ['line 1', '32768', 'withMaxColumns()'],
            static fn() => self::rows($wide),
        );
        self::assertSame([[33_000 => 32_999]], self::rows($wide->withMaxColumns(PHP_INT_MAX)));
        self::assertCount(1, self::rows($this->csv("a,b\n1,2,,\n")->withMaxColumns(2)));
        self::assertFails(
            CorruptedRecordException::class,
            'limit of 1',
            fn() => self::rows($this->csv("1,2\n")->withHeader(false)->withMaxColumns(1)),
        );
        self::assertFails(
            InvalidArgumentException::class,
            'at least 1',
            static fn() => from_csv('a.csv')->withMaxColumns(0),
        );
    }

    /** Each is a start, a piece that is repeated to so many MiB, an end, and what reading it must print. */
    public static function oversizedFiles(): array
    {
        return [
            'a header without end' => ['', 'x', 80, '', 'line 1: the record is longer'],
            'a quote that is never closed' => ["a,b\n1,2\n3,\"", "x,y\n", 80, '', 'line 3: the record is longer'],
            'millions of columns' => ['', 'a,', 20, "\n", 'more columns than the limit of 32768'],
            'millions of quoted columns' => ['', '"abcdef",', 10, "\n", 'more columns than the limit of 32768'],
            'millions of cells' => ["a,b\n1,2\n", '1,', 15, "\n", 'line 3: expected 2 cells'],
            'millions of surplus separators' => ["a,b\n1,2", ',', 20, "\n", '1 rows'],
        ];
    }

    /**
     * @dataProvider oversizedFiles
     * @group slow
     */
    #[DataProvider('oversizedFiles')]
    #[Group('slow')]
    public function test_an_oversized_file_needs_little_memory_and_time(
        string $start,
        string $piece,
        int $size,
        string $end,
        string $expected,
    ): void {
        $path = $this->file('large.csv', $start);
        $mebibyte = str_repeat($piece, intdiv(1 << 20, strlen($piece)));

        for (; $size > 0; $size--) {
            file_put_contents($path, $mebibyte, FILE_APPEND);
        }

        file_put_contents($path, $end, FILE_APPEND);

        self::assertStringContainsString($expected, self::readConfined($path));
    }

    /** In a process with PHP's usual memory limit, 1.5 GiB of address space and a minute to finish. */
    private static function readConfined(string $path): string
    {
        $root = dirname(__DIR__, 2);
        $code = <<<'PHP'
            require $argv[1];
            try {
                $flow = Flow\ETL\DSL\data_frame(Flow\ETL\DSL\config_builder()->threads(2));
                echo $flow->read(Flow\ETL\Adapter\CSV\from_csv($argv[2]))->fetch()->count(), ' rows';
            } catch (Flow\ETL\Foundation\Exception\CorruptedRecordException $refusal) {
                echo $refusal->getMessage();
            }
            PHP;
        $command = [
            PHP_BINARY,
            ...(self::backend()->isNative() ? ['-d', 'extension=' . Php::extension()] : []),
            ...['-d', 'memory_limit=128M', '-r', $code, "{$root}/vendor/autoload.php", $path],
        ];

        return (string) shell_exec(
            'ulimit -v 1572864; timeout 60 ' . implode(' ', array_map(escapeshellarg(...), $command)) . ' 2>&1',
        );
    }
}
