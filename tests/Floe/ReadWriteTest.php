<?php

declare(strict_types=1);

namespace Flow\Tests\Floe;

use Flow\ETL\Foundation\Exception\InvalidArgumentException;
use Flow\ETL\Foundation\Exception\InvalidFileFormatException;
use Flow\ETL\Foundation\Exception\SchemaMismatchException;
use Flow\ETL\Foundation\Exception\WriteException;
use Flow\ETL\Values\Schema\Metadata;
use Flow\ETL\Values\SortOrder;
use Flow\Floe\Exception\IncompatibleSchemaException;
use PHPUnit\Framework\Attributes\DataProvider;

use function Flow\ETL\DSL\append;
use function Flow\ETL\DSL\from_array;
use function Flow\ETL\DSL\int_schema;
use function Flow\ETL\DSL\schema;
use function Flow\ETL\DSL\str_schema;
use function Flow\Floe\DSL\floe_options;
use function Flow\Floe\DSL\from_floe;
use function Flow\Floe\DSL\merge_floe;
use function Flow\Floe\DSL\to_floe;

final class ReadWriteTest extends FloeTestCase
{
    public function test_an_offset_skips_sections_without_reading_them(): void
    {
        $path = $this->floe('set/1.floe', array_map(static fn(int $id) => ['id' => $id], range(0, 79_999)));
        $this->floe('set/2.floe', [['id' => 80_000], ['id' => 80_001]]);
        $bytes = file_get_contents($path);
        // The first section loses its first frame's type.
        $bytes[6] = 'x';
        file_put_contents($path, $bytes);
        $ids = fn(int $offset) => self::flow()
            ->read(from_floe($this->path('set')))
            ->offset($offset)
            ->limit(3)
            ->fetch()
            ->reduceToArray('id');

        self::assertSame([70_000, 70_001, 70_002], $ids(70_000));
        self::assertSame([79_999, 80_000, 80_001], $ids(79_999));
        self::assertSame([80_001], $ids(80_001));
        self::assertFails(InvalidFileFormatException::class, 'frame at byte 6', static fn() => $ids(1));
    }

    public function test_files_are_matched_by_name_and_widened(): void
    {
        $this->floe('set/1.floe', [['a' => 1, 'b' => 'x']]);
        $this->floe('set/2.floe', [['b' => 'y', 'a' => 2.5]]);

        self::assertSame(
            [['a' => 1.0, 'b' => 'x'], ['a' => 2.5, 'b' => 'y']],
            self::rows(from_floe($this->path('set'))),
        );

        $this->floe('set/3.floe', [['a' => 3]]);
        $declared = from_floe($this->path('set'))->withSchema(schema(str_schema('b', true), str_schema('a')));

        self::assertSame(['a' => 3.0, 'b' => null], self::rows(from_floe($this->path('set')))[2]);
        self::assertFails(
            SchemaMismatchException::class,
            ['3.floe', '"b"', 'nullable'],
            fn() => self::rows(from_floe($this->path('set'))->withSchema(schema(str_schema('b')))),
        );
        self::assertSame(['b' => null, 'a' => '3'], self::rows($declared)[2]);
    }

    public function test_a_declared_schema_orders_the_columns_and_fills_absent_ones(): void
    {
        $schema = schema(str_schema('note', true), int_schema('id'));
        self::flow()
            ->read(from_array([['id' => 1]]))
            ->write(to_floe($this->path('a.floe'))->withSchema($schema))
            ->run();

        self::assertSame([['note' => null, 'id' => 1]], self::rows(from_floe($this->path('a.floe'))));
    }

    public static function misfits(): iterable
    {
        yield [[['id' => '1']], 'column "id" is string, where integer is expected'];
        yield [[['id' => 1, 'more' => 2]], 'no column "more"'];
        yield [[['note' => 'x']], 'lack the column "id"'];
        yield [[['id' => 1], ['id' => null]], 'column "id", row 1, is null'];
    }

    /** @dataProvider misfits */
    #[DataProvider('misfits')]
    public function test_the_writer_never_casts(array $rows, string $fragment): void
    {
        $loader = to_floe($this->path('a.floe'))->withSchema(schema(int_schema('id'), str_schema('note', true)));

        self::assertFails(
            IncompatibleSchemaException::class,
            $fragment,
            static fn() => self::flow()->read(from_array($rows))->write($loader)->run(),
        );
        self::assertSame(['.', '..'], scandir($this->path()));
    }

    public function test_a_codec_packs_the_buffers_and_is_needed_to_read_them(): void
    {
        $rows = array_fill(0, 1000, ['text' => 'the same again', 'flag' => true]);
        $path = $this->floe('a.floe', $rows, options: floe_options(codec: new Deflate()));

        self::assertLessThan(4000, filesize($path));
        self::assertSame($rows, self::rows(from_floe($path, new Deflate(), chunk_size: 7)));
        self::assertFails(InvalidFileFormatException::class, 'codec 9', static fn() => self::rows(from_floe($path)));
    }

    public function test_a_stream_is_written_and_read(): void
    {
        $stream = fopen('php://memory', 'w+');
        self::flow()
            ->read(from_array([['id' => 1]]))
            ->write(to_floe($stream))
            ->run();
        rewind($stream);

        self::assertSame([['id' => 1]], self::rows(from_floe($stream)));
    }

    public function test_an_enum_that_the_application_lacks_is_read_as_names(): void
    {
        $bytes = file_get_contents($this->floe('a.floe', [['order' => SortOrder::ASC]]));
        $footer = self::footer($bytes);
        $footer['schema'][0]['type']['class'] = 'Gone\Order';

        self::assertSame(
            [['order' => 'ASC']],
            self::rows(from_floe($this->file('b.floe', self::withFooter($bytes, $footer)))),
        );
    }

    public function test_a_merge_copies_frames_or_compacts_them(): void
    {
        $sources = [$this->floe('1.floe', [['id' => 1]]), $this->floe('2.floe', [['id' => 2]])];
        merge_floe($sources, $this->path('copied.floe'), self::backend());
        merge_floe($sources, $this->path('compact.floe'), self::backend(), compact: true);

        self::assertSame([['id' => 1], ['id' => 2]], self::rows(from_floe($this->path('copied.floe'))));
        self::assertFileEquals($this->floe('whole.floe', [['id' => 1], ['id' => 2]]), $this->path('compact.floe'));
        self::assertGreaterThan(filesize($this->path('compact.floe')), filesize($this->path('copied.floe')));
    }

    public function test_a_merge_unites_columns_and_metadata(): void
    {
        $sources = [
            $this->floe('1.floe', [['id' => 1]], metadata: Metadata::fromArray(['a' => 1, 'b' => 1])),
            $this->floe('2.floe', [['id' => 2, 'note' => 'x']]),
            $this->floe('3.floe', [['note' => 'y', 'id' => 3]]),
        ];
        merge_floe($sources, $this->path('all.floe'), self::backend(), metadata: Metadata::with('b', 2));
        $merged = from_floe($this->path('all.floe'));

        self::assertSame(
            [['id' => 1, 'note' => null], ['id' => 2, 'note' => 'x'], ['id' => 3, 'note' => 'y']],
            self::rows($merged),
        );
        self::assertSame(['a' => 1, 'b' => 2], $merged->metadata()->normalize());
    }

    public function test_a_merge_takes_the_files_appended_beside_a_source_once(): void
    {
        $path = $this->floe('set/a.floe', [['id' => 1]]);
        self::flow()
            ->read(from_array([['id' => 2]]))
            ->write(to_floe($path)->saveMode(append()))
            ->run();

        foreach (['one' => [$path], 'all' => glob($this->path('set/*'))] as $name => $sources) {
            merge_floe($sources, $this->path("{$name}.floe"), self::backend());

            self::assertEqualsCanonicalizing(
                [1, 2],
                array_column(self::rows(from_floe($this->path("{$name}.floe"))), 'id'),
            );
        }
    }

    public function test_a_merge_that_cannot_be_done_changes_nothing(): void
    {
        [$number, $text] = [$this->floe('1.floe', [['id' => 1]]), $this->floe('2.floe', [['id' => 'x']])];
        $merge = fn(array $sources, string $name) => fn() => merge_floe($sources, $this->path($name), self::backend());

        self::assertFails(IncompatibleSchemaException::class, '"id" is string', $merge([$number, $text], 'all.floe'));
        self::assertFails(WriteException::class, 'already exists', $merge([$number, $number], '1.floe'));
        self::assertFails(InvalidArgumentException::class, 'at least one', $merge([], 'all.floe'));
        self::assertSame(['.', '..', '1.floe', '2.floe'], scandir($this->path()));
    }
}
