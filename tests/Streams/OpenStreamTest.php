<?php

declare(strict_types=1);

namespace Flow\Tests\Streams;

use Flow\ETL\Foundation\Exception\InvalidArgumentException;
use Flow\ETL\Foundation\Exception\StreamException;
use Flow\ETL\Foundation\Exception\WriteException;
use Flow\Filesystem\Exception\RuntimeException;

use function Flow\ETL\Adapter\CSV\from_csv;
use function Flow\ETL\Adapter\CSV\to_csv;
use function Flow\ETL\DSL\to_array;

final class OpenStreamTest extends StreamTestCase
{
    public function test_a_pipe_replays_what_inference_took_and_refuses_a_second_run(): void
    {
        $source = from_csv($this->pipe(self::CSV));

        self::assertFalse($source->isRepeatable());
        self::assertSame(['id', 'name'], $source->schema()->names());
        self::assertSame(self::ROWS, self::rows($source));
        self::assertFails(StreamException::class, 'only once', static fn() => self::rows($source));
    }

    public function test_an_archive_in_a_pipe_is_known_by_its_first_bytes(): void
    {
        self::assertSame(self::ROWS, self::rows(from_csv($this->pipe(gzencode(self::CSV)))));
    }

    public function test_bad_records_of_a_pipe_are_rejected_with_their_lines(): void
    {
        $bad = [];
        $source = from_csv($this->pipe(self::longCsv(20_000) . "1,2,3\r\n4,b\r\n5\n"))
            ->withCorruptedRecords(to_array($bad));

        self::assertSame(20_001, self::flow()->read($source)->count());
        self::assertSame([20_002, 20_004], array_column($bad, 'line'));
    }

    public function test_a_seekable_stream_is_read_from_where_it_stood_in_every_run(): void
    {
        $stream = fopen('php://memory', 'w+');
        fwrite($stream, "\"preamble\n" . self::CSV);
        fseek($stream, 10);
        $source = from_csv($stream);

        self::assertSame([self::ROWS, self::ROWS], [self::rows($source), self::rows($source)]);

        fclose($stream);
        self::assertFails(RuntimeException::class, 'closed', static fn() => self::rows($source));
    }

    public function test_standard_input_goes_to_standard_output(): void
    {
        $input = 'cat ' . escapeshellarg($this->file('in.csv', self::CSV));

        foreach ([
            ["'php://stdin'", "'php://output'"],
            ['STDIN',         'STDOUT'],
            ["'/dev/stdin'",  "'/dev/stdout'"],
        ] as [$from, $to]) {
            self::assertSame(self::CSV, self::script(
                "\$flow->read(from_csv({$from}))->write(to_csv({$to}))->run();",
                $input,
            ));
        }
    }

    public function test_a_pipe_longer_than_the_memory_limit_is_read_even_with_all_of_it_sampled(): void
    {
        $input = '(echo id,text; yes 1,' . str_repeat('x', 2000) . ' 2>/dev/null | head -n 40000)';

        foreach (['', '->inferSchema(F\infer_schema()->sampleSize(50000))'] as $sampling) {
            self::assertSame('40000', self::script(
                "echo \$flow->read(from_csv(STDIN){$sampling})->aggregate([F\\sum(F\\ref('id'))])->fetch()->toArray()[0]['id_sum'];",
                $input,
                memory: '64M',
            ));
        }
    }

    public function test_a_download_starts_before_the_run_ends(): void
    {
        $text = self::longCsv(100_000);
        $stream = fopen('php://temp', 'w+');
        $frame = self::flow()
            ->read(from_csv($this->file('in.csv', "{$text}1,2,3\n")))
            ->write(to_csv($stream));

        self::assertFails(\Exception::class, 'in.csv', $frame->run(...));
        self::assertGreaterThan(0, ftell($stream));
        self::assertTrue(str_starts_with($text, stream_get_contents($stream, offset: 0)));
    }

    public function test_a_given_stream_stays_open_and_is_added_to(): void
    {
        $stream = fopen('php://memory', 'w+');
        self::write(to_csv($stream));
        self::write(to_csv($stream, with_header: false), [['id' => 3, 'name' => 'c']]);

        self::assertSame(self::CSV . "3,c\n", stream_get_contents($stream, offset: 0));
    }

    public function test_a_stream_that_takes_no_bytes_fails_the_run(): void
    {
        $stream = fopen($this->file('in.csv', ''), 'r');

        self::assertFails(WriteException::class, 'Cannot write', static fn() => self::write(to_csv($stream)));
    }

    public function test_what_one_stream_cannot_do_is_refused(): void
    {
        self::assertFails(
            InvalidArgumentException::class,
            'one stream',
            static fn() => self::write(to_csv('php://output')->partitionBy('id')),
        );
        self::assertFails(InvalidArgumentException::class, 'but got bool', static fn() => from_csv(false));
    }
}
