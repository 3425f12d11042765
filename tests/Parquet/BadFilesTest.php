<?php

declare(strict_types=1);

namespace Flow\Tests\Parquet;

use Closure;
use Flow\ETL\Foundation\Exception\Exception;
use Flow\ETL\Foundation\Exception\InvalidArgumentException;
use Flow\ETL\Foundation\Exception\InvalidFileFormatException;
use Flow\ETL\Foundation\Exception\SourcePathException;
use Flow\Parquet\Binary\ByteOrder;
use Flow\Parquet\ParquetFile\Compressions;
use PHPUnit\Framework\Attributes\DataProvider;

use function Flow\ETL\Adapter\Parquet\from_parquet;
use function Flow\ETL\DSL\int_schema;
use function Flow\ETL\DSL\ref;
use function Flow\ETL\DSL\schema;
use function Flow\Types\DSL\type_integer;

final class BadFilesTest extends ParquetTestCase
{
    public static function damage(): iterable
    {
        yield 'empty' => [static fn(string $bytes): string => ''];
        yield 'text' => [static fn(string $bytes): string => "id,name\n1,not parquet at all\n"];
        yield 'only the magic' => [static fn(string $bytes): string => 'PAR1'];
        yield 'cut in half' => [static fn(string $bytes): string => substr($bytes, 0, intdiv(strlen($bytes), 2))];
        yield 'last byte missing' => [static fn(string $bytes): string => substr($bytes, 0, -1)];
        yield 'start missing' => [static fn(string $bytes): string => substr($bytes, 100)];
        yield 'footer too long' => [
            static fn(string $bytes): string => substr_replace($bytes, "\xff\xff\xff\x7f", -8, 4),
        ];
        yield 'footer zeroed' => [
            static fn(string $bytes): string => substr_replace($bytes, str_repeat("\0", 150), -158, 150),
        ];
        yield 'pages zeroed' => [
            static fn(string $bytes): string => substr_replace($bytes, str_repeat("\0", 100), 4, 100),
        ];
    }

    /** @dataProvider damage */
    #[DataProvider('damage')]
    public function test_damaged_file_is_named(Closure $damage): void
    {
        $bytes = file_get_contents($this->column('a', type_integer(), range(1, 500)));
        $path = $this->file('b.parquet', $damage($bytes));

        foreach ([$path, $this->path()] as $source) {
            self::assertFails(
                InvalidFileFormatException::class,
                [$path, 'not a whole, valid Parquet file'],
                static fn() => self::rows($source),
            );
        }
    }

    /** Files carry no checksums, so a changed byte may just be another value. It must never look like our own failure. */
    public function test_any_changed_byte_gives_rows_or_an_error_that_names_the_file(): void
    {
        $rows = array_map(
            static fn(int $id): array => ['id' => $id, 'tags' => ($id % 3) === 0 ? null : ['a', "t{$id}"]],
            range(1, 12),
        );
        $bytes = file_get_contents($this->parquet(
            'whole',
            $rows,
            options: ['PAGE_MAXIMUM_ROWS_COUNT' => 6],
            codec: Compressions::UNCOMPRESSED,
        ));
        $refused = 0;

        for ($position = 0; $position < strlen($bytes); $position++) {
            foreach (["\x01", "\xff"] as $flip) {
                $path = $this->file('f.parquet', substr_replace($bytes, $bytes[$position] ^ $flip, $position, 1));

                try {
                    $source = from_parquet($path);
                    self::rows($source);
                    self::read($source)->offset(7)->fetch();
                    self::read($source->withSchema(schema(int_schema('id', true))))
                        ->filter(ref('id')->greaterThan(7))
                        ->fetch();
                } catch (Exception $failure) {
                    self::assertStringContainsString($path, $failure->getMessage(), "Byte {$position}");
                    $refused++;
                }
            }
        }

        self::assertGreaterThan(0, $refused);
    }

    public function test_missing_file_is_named(): void
    {
        self::assertFails(
            SourcePathException::class,
            $this->path('no.parquet'),
            fn() => self::rows($this->path('no.parquet')),
        );
    }

    public function test_what_is_not_supported_is_refused_at_once(): void
    {
        self::assertFails(
            InvalidArgumentException::class,
            'little-endian',
            static fn() => from_parquet('f.parquet', byte_order: ByteOrder::BIG_ENDIAN),
        );
    }

    public function test_a_bad_file_behind_a_wrapper_is_named_by_its_url(): void
    {
        self::assertFails(
            InvalidFileFormatException::class,
            '"php://memory" is not a whole, valid Parquet file',
            static fn() => self::flow()->read(from_parquet('php://memory'))->fetch(),
        );
    }
}
