<?php

declare(strict_types=1);

namespace Flow\Tests\Writing;

use Flow\ETL\API\DataFrame;
use Flow\ETL\IO\Filesystem\SaveMode;
use Flow\Tests\Support\DatasetTestCase;
use Flow\Tests\Support\Format;
use PHPUnit\Framework\Attributes\DataProvider;

use function Flow\ETL\Adapter\CSV\from_csv;
use function Flow\ETL\Adapter\CSV\to_csv;
use function Flow\ETL\DSL\append;
use function Flow\ETL\DSL\from_array;
use function Flow\ETL\DSL\ignore;
use function Flow\ETL\DSL\int_schema;
use function Flow\ETL\DSL\overwrite;
use function Flow\ETL\DSL\ref;
use function Flow\ETL\DSL\replace;
use function Flow\ETL\DSL\schema;
use function Flow\ETL\DSL\str_schema;

final class NoRowsTest extends DatasetTestCase
{
    /** @dataProvider formats */
    #[DataProvider('formats')]
    public function test_every_mode_writes_an_unpartitioned_destination(Format $format): void
    {
        foreach (SaveMode::cases() as $mode) {
            foreach (["{$mode->value}/f.ext", "{$mode->value}/{part}.ext"] as $path) {
                $this
                    ->nothing()
                    ->write($format->to($this->path($path))->saveMode($mode))
                    ->run();
                $declared = $format->from($this->path($path))->withSchema(schema(int_schema('id'), str_schema('name')));

                self::assertSame(0, self::flow()->read($declared)->count());

                if (!in_array($format->extension, ['json', 'jsonl', 'xml'], true)) {
                    self::assertSame(['id', 'name'], $this->read($format, $path)->schema()->names());
                }
            }
        }

        self::assertCount(10, $this->tree());
    }

    /** @dataProvider formats */
    #[DataProvider('formats')]
    public function test_old_rows_go_only_where_the_mode_says(Format $format): void
    {
        $files = ['f.ext', 'f-0123456789abcdef.ext', 'k=1/f.ext'];

        foreach ([[append(), [1, 2]], [ignore(), [1, 2]], [overwrite(), []], [replace(), []]] as [$mode, $ids]) {
            $this->plant($format, ...$files);
            $this
                ->nothing()
                ->write($format->to($this->path('f.ext'))->saveMode($mode))
                ->run();
            $declared = $format->from($this->path('f.ext'))->withSchema(schema(int_schema('id')));

            self::assertSame($ids, self::flow()->read($declared)->fetch()->reduceToArray('id'));
            self::assertCount($ids === [] ? 2 : 3, $this->tree());
        }
    }

    /** @dataProvider formats */
    #[DataProvider('formats')]
    public function test_empty_file_does_not_disturb_rows_appended_later(Format $format): void
    {
        $loader = $format->to($this->path('f.ext'))->saveMode(append());
        $this->nothing()->write($loader)->run();
        self::write([['id' => 4, 'name' => 'Ida']], $loader);

        self::assertSame([['id' => 4, 'name' => 'Ida']], $this->read($format, 'f.ext')->fetch()->toArray());
    }

    /** @dataProvider formats */
    #[DataProvider('formats')]
    public function test_partitioned_destination_gets_nothing(Format $format): void
    {
        foreach (SaveMode::cases() as $mode) {
            $this
                ->nothing()
                ->write($format->to($this->path('new/f.ext'))->partitionBy('name')->saveMode($mode))
                ->run();
        }

        $this->assertTree($format, []);
    }

    public function test_archive_and_stream_get_the_header_once(): void
    {
        $stream = fopen('php://memory', 'w+');
        $this
            ->nothing()
            ->write(to_csv($this->path('f.csv.gz')))
            ->write(to_csv($stream))
            ->run();

        self::assertSame("id,name\n", gzdecode(file_get_contents($this->path('f.csv.gz'))));
        self::assertSame("id,name\n", stream_get_contents($stream, offset: 0));
    }

    public function test_source_with_no_columns_empties_a_text_file(): void
    {
        $path = $this->file('out.csv', "id\n1\n");
        self::flow()
            ->read(from_csv($this->file('in.csv', '')))
            ->write(to_csv($path)->saveMode(overwrite()))
            ->run();

        self::assertSame(0, self::flow()->read(from_csv($path))->count());
    }

    private function nothing(): DataFrame
    {
        return self::flow()
            ->read(from_array([['id' => 1, 'name' => 'Ada']]))
            ->filter(ref('id')->equals(0));
    }
}
