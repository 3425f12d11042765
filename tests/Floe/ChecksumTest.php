<?php

declare(strict_types=1);

namespace Flow\Tests\Floe;

use Flow\ETL\Foundation\Exception\InvalidFileFormatException;
use Flow\Tests\Support\EveryType;

use function Flow\Floe\DSL\from_floe;
use function Flow\Floe\DSL\merge_floe;

final class ChecksumTest extends FloeTestCase
{
    public function test_every_flipped_bit_is_refused(): void
    {
        $bytes = file_get_contents($this->floe('whole.floe', [['n' => 7]]));

        for ($bit = 0; $bit < (8 * strlen($bytes)); $bit++) {
            $stream = fopen('php://memory', 'w+');
            fwrite($stream, self::flipped($bytes, $bit));
            rewind($stream);

            self::assertFails(
                InvalidFileFormatException::class,
                'Cannot read',
                static fn() => self::rows(from_floe($stream)),
            );
        }
    }

    public function test_version_2_is_not_taken_for_version_3(): void
    {
        $path = $this->file('a.floe', self::flipped(file_get_contents(self::VERSION_2), 32));

        self::assertFails(
            InvalidFileFormatException::class,
            [$path, 'damaged'],
            static fn() => self::rows(from_floe($path)),
        );
    }

    public function test_a_wrong_row_count_in_a_skipped_frame_shifts_no_rows(): void
    {
        $bytes = file_get_contents($this->floe('a.floe', array_map(
            static fn(int $id) => ['id' => $id],
            range(0, 8300),
        )));
        // The first frame then claims 4,097 rows.
        $path = $this->file('b.floe', self::flipped($bytes, 8 * 11));

        self::assertFails(
            InvalidFileFormatException::class,
            'checksum',
            self::flow()->read(from_floe($path))->offset(5000)->limit(1)->fetch(...),
        );
    }

    public function test_a_merge_takes_both_versions_and_writes_the_latest(): void
    {
        merge_floe([self::VERSION_2, self::VERSION_3, self::VERSION_2], $this->path('all.floe'), self::backend());
        $read = static fn(string $path, int $offset) => EveryType::exactly(
            self::flow()->read(from_floe($path))->offset($offset)->limit(4),
        );

        self::assertStringStartsWith("FLOE\3", file_get_contents($this->path('all.floe')));
        self::assertCount(12, self::rows(from_floe($this->path('all.floe'))));

        foreach ([0, 4, 8] as $offset) {
            self::assertSame($read(self::VERSION_2, 0), $read($this->path('all.floe'), $offset));
        }
    }

    public function test_a_merge_does_not_pass_damage_on(): void
    {
        // A value, and in version 2 the length of the first column, which decoding shows.
        foreach ([self::VERSION_3 => 1010, self::VERSION_2 => 23] as $golden => $byte) {
            $path = $this->file('bad.floe', self::flipped(file_get_contents($golden), 8 * $byte));

            self::assertFails(
                InvalidFileFormatException::class,
                [$path, 'damaged'],
                fn() => merge_floe([$path], $this->path('all.floe'), self::backend()),
            );
            self::assertFileDoesNotExist($this->path('all.floe'));
        }
    }

    private static function flipped(string $bytes, int $bit): string
    {
        return substr_replace($bytes, $bytes[$bit >> 3] ^ chr(1 << ($bit & 7)), $bit >> 3, 1);
    }
}
