<?php

declare(strict_types=1);

namespace Flow\Tests\Floe;

use Flow\ETL\Foundation\Exception\InvalidFileFormatException;
use Flow\ETL\Foundation\Exception\StreamException;
use Flow\ETL\IO\Extractor;
use Flow\Tests\Parity\Dice;
use Flow\Tests\Support\MemoryLimit;
use Flow\Tests\Support\Mutations;
use PHPUnit\Framework\Attributes\DataProvider;
use Throwable;

use function Flow\ETL\DSL\definition_from_type;
use function Flow\ETL\DSL\schema;
use function Flow\Floe\DSL\floe_options;
use function Flow\Floe\DSL\from_floe;
use function Flow\Types\DSL\type_null;

final class BadFilesTest extends FloeTestCase
{
    private const TOKENS = [
        "\0\0\0\0",
        "\xFF\xFF\xFF\xFF",
        "\xFF\xFF\xFF\x7F",
        "\0\0\0\x80",
        "\0\0\0\1",
        "\1",
        "\0",
        "\x08",
        '9',
        '"',
        'null',
        '[]',
    ];

    public function test_a_file_cut_off_anywhere_is_refused(): void
    {
        $bytes = file_get_contents($this->floe('a.floe', [['id' => 1, 'name' => 'FLOE']]));

        for ($length = 0; $length < strlen($bytes); $length++) {
            self::assertUnreadable('cut.floe', from_floe($this->file('cut.floe', substr($bytes, 0, $length))));
        }
    }

    public function test_another_format_or_version_is_named(): void
    {
        self::assertUnreadable('does not start as a Floe file', from_floe($this->file('a.floe', "id,name\n1,a\n")));
        self::assertUnreadable(
            'version 4',
            from_floe($this->file('a.floe', substr_replace(file_get_contents(self::VERSION_2), "\4", 4, 1))),
        );
    }

    public static function limits(): iterable
    {
        yield ['withMaxColumns', 2];
        yield ['withMaxDepth', 3];
        yield ['withMaxFooterBytes', 100];
        yield ['withMaxFrameBytes', 100];
    }

    /** @dataProvider limits */
    #[DataProvider('limits')]
    public function test_a_limit_names_its_setting(string $method, int $limit): void
    {
        self::assertUnreadable(["the limit is {$limit}", "{$method}()"], from_floe(self::VERSION_2)->{$method}($limit));
        self::assertCount(4, self::rows(from_floe(self::VERSION_2)->{$method}(100_000)));
    }

    public static function claims(): iterable
    {
        yield 'past the limit' => [0xFFFF_FFFF, 'withMaxFrameBytes()'];
        yield 'past the memory' => [16_000_000, 'memory_limit'];
    }

    /** @dataProvider claims */
    #[DataProvider('claims')]
    public function test_a_tiny_file_cannot_claim_a_huge_column_of_nulls(int $rows, string $fragment): void
    {
        $bytes = file_get_contents($this->floe(
            'a.floe',
            [['a' => null]],
            schema(definition_from_type('a', type_null())),
        ));
        $footer = array_replace_recursive(self::footer($bytes), [
            'sections' => [['rowCount' => $rows]],
            'statistics' => ['rows' => $rows],
        ]);
        $bytes = self::withInFirstFrame(self::withFooter($bytes, $footer), 11, pack('V*', $rows, 1, 0, $rows, $rows));

        MemoryLimit::leaving(64 << 20, function () use ($fragment, $bytes): void {
            self::assertUnreadable($fragment, from_floe($this->file('b.floe', $bytes)));
        });
    }

    public function test_a_packed_buffer_cannot_claim_any_size(): void
    {
        $path = $this->floe('a.floe', array_fill(0, 100, ['id' => 0]), options: floe_options(codec: new Deflate()));
        $claiming = fn(int $size) => from_floe(
            $this->file('b.floe', self::withInFirstFrame(file_get_contents($path), 51, pack('P', $size))),
            new Deflate(),
        );

        self::assertCount(100, self::rows($claiming(800)));
        self::assertUnreadable(['column "id"', 'another length'], $claiming(808));
        self::assertUnreadable('withMaxFrameBytes()', $claiming(1 << 30));
        self::assertUnreadable('claims to unpack', $claiming(PHP_INT_MAX));
    }

    public function test_damaged_bytes_give_rows_or_a_clear_error(): void
    {
        foreach (Mutations::of(file_get_contents(self::VERSION_2), self::TOKENS) as $seed => $bytes) {
            $this->assertSurvives($bytes, $seed);
        }
    }

    /** Damaged bytes seldom leave the footer valid JSON, so this swaps whole values in it. */
    public function test_a_wrong_footer_gives_rows_or_a_clear_error(): void
    {
        $bytes = file_get_contents(self::VERSION_2);
        $types = [
            'integer',
            'float',
            'string',
            'json',
            'uuid',
            'null',
            'array',
            'date',
            'time',
            'timezone',
            'union',
            'optional',
            'list',
            'map',
            'structure',
            'literal',
            'mixed',
            'numeric_string',
            'instance_of',
        ];
        $values = [
            null,
            true,
            -1,
            0,
            1,
            39,
            PHP_INT_MAX,
            1.5,
            '',
            [],
            [[]],
            ...$types,
            ...array_map(static fn($type) => ['type' => $type], $types),
        ];

        foreach (Mutations::seeds() as $seed) {
            $dice = new Dice($seed);
            $footer = self::footer($bytes);
            $place = &$footer[$dice->pick([
                'schema',
                'schema',
                'schema',
                'schema',
                'sections',
                'statistics',
                'metadata',
            ])];

            while (is_array($place) && $place !== [] && $dice->chance(85)) {
                $place = &$place[isset($place['ref']) && $dice->chance(60) ? 'type' : $dice->pick(array_keys($place))];
            }

            $place = $dice->pick($values);
            unset($place);
            $this->assertSurvives(self::withFooter($bytes, $footer), $seed);
        }
    }

    private function assertSurvives(string $bytes, int $seed): void
    {
        try {
            self::assertCount(4, self::rows(from_floe($this->file('damaged.floe', $bytes))));
        } catch (Throwable $failure) {
            self::assertContains(
                $failure::class,
                [InvalidFileFormatException::class, StreamException::class],
                "Seed {$seed}: {$failure}",
            );
        }
    }

    private static function assertUnreadable(string|array $fragments, Extractor $source): void
    {
        self::assertFails(InvalidFileFormatException::class, $fragments, static fn() => self::rows($source));
    }
}
