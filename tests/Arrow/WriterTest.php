<?php

declare(strict_types=1);

namespace Flow\Tests\Arrow;

use Flow\ETL\Foundation\Exception\InvalidArgumentException;
use Flow\ETL\Foundation\Exception\WriteException;
use Flow\Tests\Support\Confined;
use Flow\Tests\Support\EveryType;
use Flow\Tests\Support\FlowTestCase;
use Flow\Tests\Support\Php;
use Generator;

use function Flow\ETL\Adapter\Arrow\from_arrow;
use function Flow\ETL\Adapter\Arrow\to_arrow;
use function Flow\ETL\DSL\from_array;
use function Flow\ETL\DSL\int_schema;
use function Flow\ETL\DSL\lit;
use function Flow\ETL\DSL\ref;
use function Flow\ETL\DSL\schema;
use function Flow\ETL\DSL\str_schema;

final class WriterTest extends FlowTestCase
{
    protected function setUp(): void
    {
        self::requireExtension();
    }

    public function test_every_type_reads_back_in_both_formats_with_each_codec(): void
    {
        // These come back as text, and a time must be one of a day unless its type says otherwise.
        $frame = self::flow()->read(from_array(EveryType::rows(), EveryType::schema()))->drop('zone', 'enum', 'time');
        $sizes = [];

        foreach (['arrow' => 'ARROW1', 'arrows' => "\xFF\xFF\xFF\xFF"] as $extension => $start) {
            foreach ([null, 'lz4', 'zstd'] as $codec) {
                $path = $this->path("a{$codec}.{$extension}");
                $frame->write(to_arrow($path, $codec))->run();
                $frame
                    ->withColumn('string', lit(str_repeat('a', 50_000)))
                    ->write(to_arrow("{$path}.ipc", $codec))
                    ->run();
                $sizes[] = filesize("{$path}.ipc") > 200_000;

                self::assertStringStartsWith($start, file_get_contents($path));
                self::assertSame(EveryType::exactly($frame), EveryType::exactly(self::flow()->read(from_arrow($path))));
            }
        }

        self::assertSame([true, false, false, true, false, false], $sizes);
    }

    public function test_an_open_stream_gets_each_batch_before_the_last_is_read(): void
    {
        [$stream, $written] = [fopen('php://memory', 'w+'), []];
        $rows = static function () use ($stream, &$written): Generator {
            foreach (range(1, 500) as $id) {
                $written[$id] = ftell($stream);

                yield ['id' => $id];
            }
        };
        self::flow()
            ->read(from_array($rows(), schema(int_schema('id')))->withBatchSize(5))
            ->write(to_arrow($stream))
            ->run();
        rewind($stream);

        self::assertGreaterThan(0, $written[500]);
        self::assertSame(range(1, 500), array_column(self::flow()->read(from_arrow($stream))->toArray(), 'id'));
    }

    public function test_a_result_with_no_rows_keeps_its_schema_in_a_stream_too(): void
    {
        foreach ([true, false] as $asStream) {
            $stream = fopen('php://memory', 'w+');
            self::flow()
                ->read(from_array([['id' => 1]]))
                ->filter(ref('id')->equals(2))
                ->write(to_arrow($stream)->asStream($asStream))
                ->run();

            self::assertSame(!$asStream, str_starts_with(stream_get_contents($stream, offset: 0), 'ARROW1'));

            rewind($stream);
            $rows = self::flow()->read(from_arrow($stream))->fetch();

            self::assertSame([0, ['id']], [$rows->count(), $rows->schema()->names()]);
        }
    }

    public function test_a_script_filters_from_standard_input_to_standard_output(): void
    {
        foreach (['php://stdin', '/dev/stdin'] as $input) {
            $code = sprintf(
                'require $argv[1]; $frame = %s::flow()->read(Flow\ETL\Adapter\Arrow\from_arrow($argv[2])); $frame->schema();
                $frame->offset(4)->write(Flow\ETL\Adapter\Arrow\to_arrow("php://stdout", "lz4"))->run();',
                Confined::class,
            );
            $command = [
                ...Php::command(loadsExtension: true),
                '-r',
                $code,
                dirname(__DIR__, 2) . '/vendor/autoload.php',
                $input,
            ];
            $output = shell_exec(
                'cat ' . escapeshellarg(__DIR__ . '/samples/replaced.arrows') . ' | '
                    . implode(' ', array_map(escapeshellarg(...), $command)),
            );

            self::assertStringStartsWith("\xFF\xFF\xFF\xFF", (string) $output);
            self::assertSame(
                [['word' => 'c'], ['word' => 'z']],
                self::flow()
                    ->read(from_arrow($this->file('out.arrows', $output)))
                    ->toArray(),
            );
        }
    }

    public function test_what_the_format_cannot_hold_is_refused_with_its_place(): void
    {
        $frame = self::flow()
            ->read(from_array([['s' => 'a'], ['s' => 'b'], ['s' => "\xE9"]], schema(str_schema('s')))->withBatchSize(
                1,
            ));

        foreach ([$this->path('a.arrow'), fopen('php://memory', 'w')] as $target) {
            self::assertFails(
                WriteException::class,
                ['Column "s" in row 2', 'UTF-8'],
                $frame->write(to_arrow($target))->run(...),
            );
        }

        self::assertFileDoesNotExist($this->path('a.arrow'));
        self::assertFails(
            InvalidArgumentException::class,
            'no columns',
            $frame->select()->write(to_arrow($this->path('a.arrow')))->run(...),
        );
        self::assertFails(
            InvalidArgumentException::class,
            "'lz4', 'zstd' or null",
            static fn() => to_arrow('a.arrow', 'gzip'),
        );
        self::assertFails(InvalidArgumentException::class, 'withCompression()', static fn() => to_arrow('a.arrow.gz'));
        self::assertFails(InvalidArgumentException::class, 'to_parquet()', static fn() => to_arrow('a.parquet'));
    }
}
