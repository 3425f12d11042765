<?php

declare(strict_types=1);

namespace Flow\Tests\Chain;

use Flow\ETL\API\DataFrame;
use Flow\ETL\Flow;
use Flow\ETL\Foundation\Exception\CacheException;
use Flow\ETL\Foundation\Exception\EvaluationException;
use Flow\ETL\Foundation\Exception\InvalidArgumentException;
use Flow\ETL\IO\Extractor;
use Flow\ETL\Values\SortOrder;
use Flow\Tests\Frame\Fixtures\Numbers;
use Flow\Tests\Spill\CountingStorage;
use PHPUnit\Framework\Attributes\DataProvider;

use function Flow\ETL\DSL\data_frame;
use function Flow\ETL\DSL\definition_from_type;
use function Flow\ETL\DSL\from_all;
use function Flow\ETL\DSL\from_array;
use function Flow\ETL\DSL\from_cache;
use function Flow\ETL\DSL\schema;
use function Flow\ETL\DSL\schema_metadata;
use function Flow\Types\DSL\type_binary;
use function Flow\Types\DSL\type_boolean;
use function Flow\Types\DSL\type_date;
use function Flow\Types\DSL\type_datetime;
use function Flow\Types\DSL\type_decimal;
use function Flow\Types\DSL\type_enum;
use function Flow\Types\DSL\type_float;
use function Flow\Types\DSL\type_integer;
use function Flow\Types\DSL\type_json;
use function Flow\Types\DSL\type_list;
use function Flow\Types\DSL\type_map;
use function Flow\Types\DSL\type_null;
use function Flow\Types\DSL\type_optional;
use function Flow\Types\DSL\type_string;
use function Flow\Types\DSL\type_structure;
use function Flow\Types\DSL\type_uuid;

final class CacheTest extends ChainTestCase
{
    /** Written by format version 1. Every later release must go on reading it. */
    private const VERSION_1 = __DIR__ . '/Fixtures/version-1.flowcache';

    public function test_another_config_reads_the_stored_batches(): void
    {
        $this
            ->cached()
            ->read(new Numbers(5))
            ->cache('../a/b')
            ->cache('pairs', 2)
            ->limit(1)
            ->run();

        self::assertSame([[0, 1, 2], [3, 4]], self::batches($this->cached()->read(from_cache('../a/b'))));
        self::assertSame([[0, 1], [2, 3], [4]], self::batches($this->cached()->read(from_cache('pairs'))));
        self::assertSame(
            10,
            $this
                ->cached()
                ->read(from_all(from_cache('pairs'), from_cache('../a/b')))
                ->count(),
        );
    }

    public function test_the_files_are_private(): void
    {
        $this->cached()->read(new Numbers(1))->cache('a')->run();

        self::assertSame([0o700, 0o600], [fileperms($this->path('cache')) & 0o777, fileperms($this->entry()) & 0o777]);
    }

    public function test_the_default_id_is_that_of_the_config_and_an_empty_frame_keeps_its_schema(): void
    {
        $flow = data_frame(self::config()->cacheDir($this->path())->id('run-1'));
        $flow->read(new Numbers(0))->cache()->run();

        self::assertSame('n: integer', $flow->read(from_cache('run-1'))->fetch()->schema()->toString());
        self::assertFails(InvalidArgumentException::class, 'not empty', static fn() => self::numbers(1)->cache(''));
    }

    public static function places(): iterable
    {
        yield 'a directory' => [false];
        yield 'a storage' => [true];
    }

    /** @dataProvider places */
    #[DataProvider('places')]
    public function test_only_a_run_that_succeeds_replaces_an_entry(bool $inStorage): void
    {
        $storage = new CountingStorage();
        $flow = $inStorage ? data_frame(self::config()->cache($storage)) : $this->cached();
        $flow->read(new Numbers(4))->cache('a')->run();
        $stored = $flow->read(from_cache('a'));

        self::assertFails(
            EvaluationException::class,
            'Row 7',
            $flow->read(new Numbers(9))->cache('a')->withColumn('x', self::failingAt(7))->run(...),
        );
        self::assertCount(1, $inStorage ? $storage->entries : $this->names('cache'));
        self::assertSame([0, 1, 2, 3], self::column($stored));

        $stored->offset(2)->cache('a')->run();
        self::assertSame([2, 3], self::column($stored));

        $stored->void()->cache('a')->run();
        self::assertSame([], self::column($stored));
    }

    public function test_a_missing_entry_needs_a_fallback(): void
    {
        self::assertSame([0, 1], self::column($this->cached()->read(from_cache('none', new Numbers(2)))));
        self::assertFails(CacheException::class, '"none"', $this->cached()->read(from_cache('none'))->run(...));
    }

    public function test_clear_deletes_an_entry_that_was_read_to_its_end(): void
    {
        $this->cached()->read(new Numbers(5))->cache('a')->run();
        $frame = $this->cached()->read(from_cache('a', clear: true));

        self::assertCount(1, $frame->fetch(1));
        self::assertSame(5, $frame->count());
        self::assertSame([], $this->names('cache'));
    }

    public function test_the_fallback_and_the_clearing_can_be_set_by_methods(): void
    {
        $this->cached()->read(new Numbers(1))->cache('a')->run();
        $frame = $this->cached()->read(from_cache('a')->withFallbackExtractor(new Numbers(2))->withClearOnFinish(true));

        self::assertSame([[0], [0, 1]], [self::column($frame), self::column($frame)]);
    }

    public function test_the_draft_of_a_killed_run_is_removed_by_a_later_one(): void
    {
        touch($this->file('cache/.flow-draft-old', 'x'), time() - 3600);
        $this->cached()->read(new Numbers(1))->cache('a')->run();

        self::assertCount(1, $this->names('cache'));
    }

    public function test_any_damage_is_refused(): void
    {
        $this->cached()->read(new Numbers(4))->cache('a')->run();
        $good = file_get_contents($this->entry());
        $read = $this->cached()->read(from_cache('a'))->fetch(...);

        for ($position = 0; $position < strlen($good); $position++) {
            foreach ([
                substr($good, 0, $position),
                substr_replace($good, ~$good[$position], $position, 1),
                substr_replace($good, '', $position, 1),
            ] as $bad) {
                file_put_contents($this->entry(), $bad);
                self::assertFails(CacheException::class, $this->entry(), $read);
            }
        }

        file_put_contents($this->entry(), substr_replace($good, "\3", 8, 1));
        self::assertFails(CacheException::class, 'format version 3', $read);
    }

    public function test_every_type_comes_back_also_from_a_file_of_version_1(): void
    {
        $frame = $this->cached()->read(self::everyType());
        $frame->cache('a')->run();
        $plain = static fn(DataFrame $frame) => [$frame->schema()->normalize(), serialize($frame->fetch()->toArray())];

        self::assertSame($plain($frame), $plain($this->cached()->read(from_cache('a'))));

        copy(self::VERSION_1, $this->entry());
        self::assertSame($plain($frame), $plain($this->cached()->read(from_cache('a'))));
    }

    public static function everyType(): Extractor
    {
        $types = [
            "caf\xE9" => [type_integer(), PHP_INT_MIN],
            '7' => [type_float(), -0.0],
            'boolean' => [type_boolean(), false],
            'binary' => [type_binary(), "\0\xFF"],
            'date' => [type_date(), '1969-12-31'],
            'datetime' => [type_datetime('Europe/Warsaw'), '2026-10-02 13:00:00.000001'],
            'uuid' => [type_uuid(), '123e4567-e89b-12d3-a456-426614174000'],
            'json' => [type_json(), '{"a":[1]}'],
            'enum' => [type_enum(SortOrder::class), SortOrder::DESC],
            'decimal' => [type_decimal(38, 2), '-1.50'],
            'list' => [type_list(type_list(type_optional(type_float()))), [[], [NAN, null]]],
            'map' => [type_map(type_string(), type_string()), ['7' => '', 'k' => 'v']],
            'structure' => [
                type_structure(['a' => type_optional(type_string()), 'b' => type_boolean()]),
                ['a' => null, 'b' => true],
            ],
            'null' => [type_null(), null],
        ];
        $columns = array_map(
            static fn($name, $type) => definition_from_type((string) $name, $type, true, schema_metadata([
                'weight' => 1.0,
            ])),
            array_keys($types),
            array_column($types, 0),
        );
        $row = array_combine(array_keys($types), array_column($types, 1));

        return from_array([$row, [], $row], schema(...$columns));
    }

    private function cached(): Flow
    {
        return data_frame(self::config()->cacheDir($this->path('cache')));
    }

    private function entry(): string
    {
        return glob($this->path('cache/*'))[0];
    }
}
