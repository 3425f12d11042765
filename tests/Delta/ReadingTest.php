<?php

declare(strict_types=1);

namespace Flow\Tests\Delta;

use Flow\ETL\Adapter\Delta\Exception\TableException;
use Flow\ETL\API\DataFrame;
use Flow\ETL\Foundation\Exception\InvalidArgumentException;
use Flow\ETL\Foundation\Exception\InvalidFileFormatException;
use Flow\ETL\Foundation\Exception\SourcePathException;
use Flow\ETL\Foundation\Exception\WriteException;
use Flow\ETL\Planning\Logical\Stage;
use Flow\Filesystem\Path;
use Flow\Parquet\Option;
use Flow\Parquet\Options;

use function Flow\ETL\Adapter\Delta\delta_table;
use function Flow\ETL\Adapter\Delta\from_delta;
use function Flow\ETL\Adapter\Delta\to_delta;
use function Flow\ETL\Adapter\Parquet\from_parquet;
use function Flow\ETL\Adapter\Parquet\to_parquet;
use function Flow\ETL\DSL\append;
use function Flow\ETL\DSL\from_sequence_number;
use function Flow\ETL\DSL\ref;
use function Flow\ETL\DSL\sum;

final class ReadingTest extends DeltaTestCase
{
    public function test_every_type_of_another_writer_is_read_with_partition_columns_in_their_places(): void
    {
        $rows = self::rows($this->sample('types'));

        self::assertSame(
            [
                'id' => 1,
                'city' => 'a b/c=é%20',
                'day' => '2026-03-01 00:00:00.000000',
                'tiny' => -128,
                'small' => -32_768,
                'medium' => 2_147_483_647,
                'single' => 0.1,
                'double' => 0.1,
                'price' => '12.30',
                'flag' => true,
                'bytes' => "\xff\x00",
                'at' => '2026-03-01 12:00:00.123456',
                'clock' => '2026-03-01 12:00:00.999999',
                'tags' => ['a', null],
                'counts' => ['a' => 1],
                'point' => ['x' => 1, 'label' => 'p'],
            ],
            $rows[0],
        );
        self::assertSame(
            ['id' => 2, 'day' => '2026-03-01 00:00:00.000000'],
            array_filter($rows[1], static fn($value) => $value !== null),
        );
        self::assertSame(['Oslo', null, [], []], [
            $rows[2]['city'],
            $rows[2]['day'],
            $rows[2]['tags'],
            $rows[2]['counts'],
        ]);
    }

    public function test_each_run_takes_the_latest_version_unless_one_is_chosen(): void
    {
        $table = $this->table([['id' => 1]], [['id' => 2]]);
        $frame = self::read($table);
        self::assertSame([1, 2], self::ids($frame));
        self::write([['id' => 3]], $table);

        self::assertSame([1, 2, 3], self::ids($frame));
        self::assertSame([1], self::ids(from_delta($table)->withVersion(0)));
        self::assertFails(
            TableException::class,
            'versions 0 to 2',
            static fn() => self::ids(from_delta($table)->withVersion(3)),
        );
        self::assertFails(
            InvalidArgumentException::class,
            'negative',
            static fn() => from_delta($table)->withVersion(-1),
        );
    }

    public function test_timestamp_chooses_the_version_that_was_the_latest_then(): void
    {
        $table = $this->table([['id' => 0]], [['id' => 1]], [['id' => 2]], [['id' => 3]]);
        $at = static fn(mixed $moment): int => max(self::ids(from_delta($table)->withTimestamp($moment)));

        foreach (delta_table($table)->history() as ['version' => $version, 'timestamp' => $time]) {
            self::assertSame($version, $at($time));
            $before = $time->modify('-1 usec');
            $version === 0
                ? self::assertFails(TableException::class, 'no version as of', static fn() => $at($before))
                : self::assertSame($version - 1, $at($before));
        }

        self::assertSame(3, $at('2999-01-01'));
        self::assertFails(InvalidArgumentException::class, 'withTimestamp()', static fn() => $at('soon'));

        self::commit($table, ['remove' => self::actions($table, 3, 'add')[0]]);
        touch("{$table}/_delta_log/00000000000000000004.json", strtotime('2099-01-01 UTC'));
        self::assertSame([3, 2], [$at('2098-12-31 23:59:59'), $at('2099-01-01')]);
    }

    public function test_checkpoint_stands_for_commits_that_are_gone_in_each_of_its_forms(): void
    {
        $name = '00000000000000000003.checkpoint';
        $forms = [
            'classic' => "{$name}.parquet",
            'parts' => "{$name}.000*",
            'sidecars' => "{$name}.*.json",
        ];

        foreach ($forms as $form => $pattern) {
            $table = $this->sample('checkpoint', $form);
            $log = $this->sample('checkpoint-forms', "{$form}/_delta_log");
            array_map(unlink(...), array_diff(glob("{$log}/{$name}*"), glob("{$log}/{$pattern}")));

            self::assertSame([0, 2, 4], self::ids($table), $form);
            self::assertSame([0, 2], self::ids(from_delta($table)->withVersion(3)));
            self::assertFails(
                TableException::class,
                'versions 3 to 4',
                static fn() => self::ids(from_delta($table)->withVersion(2)),
            );
        }
    }

    public function test_checkpoint_that_lacks_a_part_is_passed_over(): void
    {
        $table = $this->table([['id' => 1]], [['id' => 2]]);
        file_put_contents("{$table}/_delta_log/00000000000000000001.checkpoint.0000000001.0000000002.parquet", 'half');

        self::assertSame([1, 2], self::ids($table));
    }

    public function test_deletion_vectors_take_their_rows_out_of_every_kind_of_read(): void
    {
        $table = $this->sample('deletions');
        $counts = static fn(DataFrame $frame): array => array_column(
            $frame->groupBy('block')->aggregate(sum('place')->as('sum'))->sortBy('block')->toArray(),
            'sum',
        );

        self::assertSame([4096 * 117, 4096 * 64, 0], $counts(self::read($table)));
        self::assertSame([4096 * 117, 4096 * 120, 558 * 120], $counts(self::read(from_delta($table)->withVersion(2))));
        self::assertSame(94_766, self::read($table)->count());
        self::assertSame(4096, self::read($table)->filter(ref('place')->equals(3))->count());
        self::assertSame(6, self::read($table)->offset(94_760)->fetch()->count());
    }

    public function test_inline_deletion_vectors_with_listed_rows_and_runs_span_row_groups(): void
    {
        // The first is the example in the protocol. The second has the runs 0 to 1 and 3 to 38, and the third a row too many.
        $runs = static fn(int $more): string => self::z85(
            "\xD1\xD3\x39\x64" . pack('PVvvCvvvvvvv', 1, 0, 12_347, 0, 1, 0, $more + 2, 2, 0, 1, 3, $more) . "\0\0\0",
        );
        $cases = [
            ['^Bg9^0rr910000000000iXQKl0rr91000f55c8Xg0@@D72lkbi5=-{L', 44, array_values(array_diff(range(0, 39), [
                    3,
                    4,
                    7,
                    11,
                    18,
                    29,
                ]))],
            [$runs(35), 35, [2, 39]],
            [$runs(37), 35, null],
        ];

        foreach ($cases as [$text, $size, $expected]) {
            $table = $this->table([['id' => 0]]);
            $options = Options::default()->set(Option::ROW_GROUP_SIZE_BYTES, 64);
            self::read(from_sequence_number('id', 0, 39))
                ->write(to_parquet($this->path('groups.parquet'), $options))
                ->run();
            rename($this->path('groups.parquet'), "{$table}/groups.parquet");
            $vector = ['storageType' => 'i', 'pathOrInlineDv' => $text, 'sizeInBytes' => $size, 'cardinality' => 6];
            self::commit(
                $table,
                ['remove' => self::actions($table, 0, 'add')[0]],
                ['add' => [
                    'path' => 'groups.parquet',
                    'size' => filesize("{$table}/groups.parquet"),
                    'deletionVector' => $vector,
                ]],
            );

            $expected === null
                ? self::assertFails(
                    InvalidFileFormatException::class,
                    'deletion vector',
                    static fn() => self::ids($table),
                )
                : self::assertSame($expected, self::ids($table));
        }
    }

    public function test_damaged_or_missing_deletion_vector_is_an_error(): void
    {
        $table = $this->sample('deletions');
        $vectors = glob("{$table}/*/deletion_vector_*");
        array_map(static fn(string $file) => file_put_contents($file, substr_replace(
            file_get_contents($file),
            "\x7F",
            900,
            1,
        )), $vectors);
        self::assertFails(TableException::class, 'is not whole', static fn() => self::read($table)->fetch(1));

        array_map(unlink(...), $vectors);
        self::assertFails(TableException::class, 'deletion vector', static fn() => self::read($table)->fetch(1));
    }

    public function test_column_mapping_follows_renamed_dropped_and_added_columns(): void
    {
        foreach (['name', 'id'] as $mode) {
            $table = $this->sample("by_{$mode}");
            self::assertSame(
                [
                    'id' => 1,
                    'part' => 'a',
                    'name' => 'n1',
                    'point' => ['x' => 1, 'y' => 9],
                    'items' => [['sku' => 's1']],
                ],
                self::rows($table)[0],
            );

            self::alter($table, [], static function (array $fields) use ($mode): array {
                $fields[3]['type']['fields'] = [['name' => 'across'] + $fields[3]['type']['fields'][0]];
                $fields[4]['type']['elementType']['fields'][0]['name'] = 'code';
                $fields[] = ['name' => 'former'] + $fields[2];
                $fields[2]['metadata'] = [
                    'delta.columnMapping.id' => 99,
                    'delta.columnMapping.physicalName' => 'col-new',
                ];

                if ($mode === 'id') {
                    // Only the ids count, so the name in the files leads nowhere.
                    $fields[2]['metadata']['delta.columnMapping.physicalName'] =
                        $fields[5]['metadata']['delta.columnMapping.physicalName'];
                    $fields[5]['metadata']['delta.columnMapping.physicalName'] = 'other';
                    $fields[4]['type']['elementType']['fields'][0]['metadata']['delta.columnMapping.physicalName'] = 'other';
                }

                return $fields;
            });

            self::assertSame(
                [[
                    'id' => 2,
                    'part' => 'b',
                    'name' => null,
                    'point' => ['across' => 2],
                    'items' => [['code' => 's2']],
                    'former' => 'n2',
                ]],
                self::rows(self::read($table)->filter(ref('part')->equals('b'))->filter(ref('former')->equals('n2'))),
            );
        }
    }

    public function test_file_that_does_not_fit_the_schema_is_an_error_and_a_wider_type_is_none(): void
    {
        $table = $this->table([['id' => 1]]);
        $retype = static fn(string $type) => self::alter($table, [], static fn(array $fields): array => [
            ['type' => $type] + $fields[0],
        ]);

        $retype('decimal(22,2)');
        self::assertSame([['id' => '1.00']], self::rows($table));
        $retype('date');
        self::assertFails(TableException::class, 'do not have the types', static fn() => self::rows($table));
        $retype('variant');
        self::assertFails(TableException::class, 'the type of "id" (variant)', static fn() => self::rows($table));
    }

    public function test_unknown_reader_feature_is_refused_by_name_and_unknown_actions_are_ignored(): void
    {
        $table = $this->table([['id' => 1]]);
        $needs = static fn(int $version, array $reader, array $writer) => self::commit(
            $table,
            ['protocol' => [
                'minReaderVersion' => $version,
                'minWriterVersion' => 7,
                'readerFeatures' => $reader,
                'writerFeatures' => $writer,
            ]],
            ['novelty' => ['a' => 1]],
        );

        $needs(3, ['timestampNtz'], ['rowTracking']);
        self::assertSame([1], self::ids($table));
        $needs(3, ['catalogManaged'], []);
        self::assertFails(
            TableException::class,
            'the table feature "catalogManaged"',
            static fn() => self::ids($table),
        );
        $needs(4, [], []);
        self::assertFails(TableException::class, 'reader version 4', static fn() => self::ids($table));
        self::assertSame([1], self::ids(from_delta($table)->withVersion(1)));
    }

    public function test_damaged_log_is_an_error_and_never_fewer_rows(): void
    {
        $damages = [
            'is not a JSON object' => static fn(string $file) => file_put_contents($file, substr(
                file_get_contents($file),
                0,
                -30,
            )),
            'is empty' => static fn(string $file) => file_put_contents($file, ''),
            'version 1 is missing' => unlink(...),
            'line 1 of version 1, "path" is missing' => static fn(string $file) => file_put_contents(
                $file,
                '{"add":{"size":1}}',
            ),
            'is not an object' => static fn(string $file) => file_put_contents($file, '{"remove":"x"}'),
            'in its schema, "type"' => static fn(string $file) => file_put_contents(
                $file,
                '{"metaData":{"id":"a","schemaString":"{\"fields\":[{}]}"}}',
            ),
            'outside its folder' => static fn(string $file) => file_put_contents(
                $file,
                '{"add":{"path":"%2E%2E/a.parquet","size":1}}',
            ),
            'is gone' => static fn(string $file) => file_put_contents($file, '{"add":{"path":"a.parquet","size":1}}'),
        ];

        foreach ($damages as $message => $damage) {
            $table = $this->table([['id' => 0]], [['id' => 1]], [['id' => 2]]);
            $damage("{$table}/_delta_log/00000000000000000001.json");

            self::assertFails(TableException::class, [$table, $message], static fn() => self::ids($table));
        }

        self::assertFails(TableException::class, 'no Delta table', fn() => self::ids($this->path('nothing')));
    }

    public function test_absolute_path_within_the_table_is_followed(): void
    {
        $table = $this->table([['id' => 1]]);
        [$add] = self::actions($table, 0, 'add');
        self::commit($table, ['remove' => $add], ['add' => ['path' => "file:{$table}/{$add['path']}"] + $add]);

        self::assertSame(
            [['id' => 1, '_input_file_uri' => Path::from("{$table}/{$add['path']}")->uri()]],
            self::rows(from_delta($table)->withMetadataColumns()),
        );
    }

    public function test_parquet_reader_and_writer_point_to_those_for_tables(): void
    {
        $table = $this->table([['id' => 1]]);

        self::assertFails(SourcePathException::class, 'from_delta()', static fn() => self::ids(from_parquet($table)));

        foreach (['a.parquet', 'day=1/a.parquet', 'day=1/shop=north/a.parquet'] as $name) {
            self::assertFails(
                WriteException::class,
                ["{$table}\"", 'to_delta()'],
                static fn() => self::write([['id' => 2]], to_parquet("{$table}/{$name}")),
            );
        }

        self::assertFails(
            InvalidArgumentException::class,
            'its own schema',
            static fn() => from_delta($table)->withTypes(['id' => 'string']),
        );
    }

    public function test_table_is_read_and_written_natively(): void
    {
        $table = $this->sample('types');
        $plan = self::read($table)
            ->filter(ref('id')->greaterThan(1))
            ->write(to_delta($table)->saveMode(append()))
            ->explain()
            ->toString(Stage::execution);

        self::assertSame(self::backend()->isNative(), !str_contains($plan, 'Runs: in PHP'), $plan);
        self::assertCount(1, delta_table($table)->history());
    }

    private static function z85(string $bytes): string
    {
        $letters = '0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ.-:+=^!/*?&<>()[]{}@%$#';
        $text = '';

        foreach (unpack('N*', $bytes) as $word) {
            foreach ([4, 3, 2, 1, 0] as $power) {
                $text .= $letters[intdiv($word, 85 ** $power) % 85];
            }
        }

        return $text;
    }
}
