<?php

declare(strict_types=1);

namespace Flow\Tests\Streams;

use function Flow\ETL\Adapter\JSON\from_json;
use function Flow\ETL\Adapter\JSON\from_json_lines;
use function Flow\ETL\Adapter\JSON\to_json;
use function Flow\ETL\Adapter\JSON\to_json_lines;
use function Flow\ETL\Adapter\Parquet\from_parquet;
use function Flow\ETL\Adapter\Parquet\to_parquet;

final class OtherFormatsTest extends StreamTestCase
{
    public function test_json_goes_through_archives_pipes_and_encodings(): void
    {
        foreach ([[to_json(...), from_json(...)], [to_json_lines(...), from_json_lines(...)]] as $number => [
            $to,
            $from,
        ]) {
            $stream = fopen('php://memory', 'w+');
            self::write($to($stream));
            self::write($to($this->path("{$number}/out.json.gz")));
            $text = stream_get_contents($stream, offset: 0);
            $wide = mb_convert_encoding("\u{FEFF}{$text}", 'UTF-16BE', 'UTF-8');

            self::assertSame($text, gzdecode(file_get_contents($this->path("{$number}/out.json.gz"))));
            self::assertSame(self::ROWS, self::rows($from($this->path("{$number}/*.gz"))));
            self::assertSame(self::ROWS, self::rows($from($this->pipe($wide))));
        }
    }

    public function test_parquet_reaches_a_stream_as_one_finished_file(): void
    {
        self::requireExtension();
        ob_start();

        try {
            self::write(to_parquet('php://output'));
        } finally {
            $bytes = ob_get_clean();
        }

        self::assertSame(self::ROWS, self::rows(from_parquet($this->file('sent.parquet', $bytes))));
    }
}
