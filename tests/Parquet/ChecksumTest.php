<?php

declare(strict_types=1);

namespace Flow\Tests\Parquet;

use Flow\ETL\Foundation\Exception\InvalidFileFormatException;
use Flow\Parquet\ParquetFile\Compressions;
use PHPUnit\Framework\Attributes\DataProvider;

use function Flow\ETL\Adapter\Parquet\from_parquet;
use function Flow\ETL\DSL\ref;
use function Flow\ETL\DSL\str_schema;

final class ChecksumTest extends ParquetTestCase
{
    public static function writers(): iterable
    {
        yield 'dictionary' => [Compressions::UNCOMPRESSED, []];
        yield 'plain' => [Compressions::SNAPPY, ['DICTIONARY_ENABLED' => false]];
        yield 'version 2' => [Compressions::ZSTD, ['WRITER_VERSION' => 2]];
    }

    /** @dataProvider writers */
    #[DataProvider('writers')]
    public function test_a_flipped_bit_in_any_page_is_refused_however_the_file_is_read(
        Compressions $codec,
        array $options,
    ): void {
        $rows = array_map(
            static fn(int $id): array => [
                'id' => $id,
                'kind' => 'k' . ($id % 3),
                'odd' => ($id % 2) === 1,
                'parts' => [$id / 4.0, 0.5],
            ],
            range(1, 30),
        );
        $whole = $this->parquet('whole', $rows, null, $options + ['PAGE_MAXIMUM_ROWS_COUNT' => 16], $codec);
        $bytes = file_get_contents($whole);
        $pages = StoredPages::of($bytes);
        $asText = self::read($whole)->schema()->replace('id', str_schema('id'));

        self::assertGreaterThanOrEqual(8, count($pages));

        foreach ($pages as $number => ['checksum' => $checksum, 'start' => $start, 'end' => $end]) {
            self::assertSame(crc32(substr($bytes, $start, $end - $start)), $checksum);

            $at = intdiv($start + $end, 2);
            $path = $this->file(
                "{$number}.parquet",
                substr_replace($bytes, $bytes[$at] ^ chr(1 << ($number % 8)), $at, 1),
            );

            foreach ([
                self::read($path),
                self::read($path)->offset(1),
                self::read($path)->filter(ref('kind')->equals('k1')),
                self::read(from_parquet($path)->withSchema($asText)),
            ] as $frame) {
                self::assertFails(InvalidFileFormatException::class, [$path, 'checksum'], $frame->fetch(...));
            }
        }
    }
}
