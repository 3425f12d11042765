<?php

declare(strict_types=1);

namespace Flow\Tests\Parquet;

use DateTimeImmutable;
use Flow\Parquet\ParquetFile\Compressions;
use Flow\Tests\Support\Confined;
use Flow\Tests\Support\Mutations;
use PHPUnit\Framework\Attributes\DataProvider;

final class MutationTest extends ParquetTestCase
{
    /** Huge and negative numbers, long lists, and the encodings that our writer does not use. */
    private const TOKENS = [
        "\xfe\xff\xff\xff\x0f",
        "\xff\xff\xff\x7f",
        "\x01",
        "\0",
        "\xfc\xff\xff\x7f",
        "\x15\x0c",
        "\x15\x0e",
        "\x15\x12",
    ];

    public static function writers(): iterable
    {
        yield 'dictionary' => [Compressions::UNCOMPRESSED, []];
        yield 'version 2' => [Compressions::UNCOMPRESSED, ['WRITER_VERSION' => 2, 'DICTIONARY_ENABLED' => false]];
        yield 'snappy' => [Compressions::SNAPPY, ['DICTIONARY_ENABLED' => false]];
        yield 'zstd' => [Compressions::ZSTD, ['WRITER_VERSION' => 2]];
    }

    /** @dataProvider writers */
    #[DataProvider('writers')]
    public function test_damaged_file_is_read_or_refused_by_name(Compressions $codec, array $options): void
    {
        $rows = array_map(
            static fn(int $id): array => [
                'text' => ($id % 5) === 0 ? null : 'value ' . ($id % 9),
                'id' => $id,
                'price' => $id / 8.0,
                'even' => ($id % 2) === 0,
                'at' => new DateTimeImmutable("2024-01-01 +{$id} hours UTC"),
                'nested' => ['name' => "n{$id}", 'numbers' => range(0, $id % 3)],
            ],
            range(1, 40),
        );
        $whole = $this->parquet('whole', $rows, null, $options + ['PAGE_MAXIMUM_ROWS_COUNT' => 16], $codec);

        // With checksums, no damage would reach a decoder.
        foreach (Mutations::of(
            StoredPages::withoutChecksums(file_get_contents($whole)),
            self::TOKENS,
        ) as $seed => $bytes) {
            $this->file("seed-{$seed}.parquet", $bytes);
        }

        $lines = explode("\n", Confined::call([ReadingJob::class, 'read'], [$this->path('seed-*')], megabytes: 2048));

        self::assertSame([], preg_grep('/^seed-\d+\.parquet: (read|refused| \| )+$/', $lines, PREG_GREP_INVERT));
        self::assertSameSize(Mutations::seeds(), $lines);
    }
}
