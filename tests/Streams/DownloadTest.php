<?php

declare(strict_types=1);

namespace Flow\Tests\Streams;

use Flow\ETL\Foundation\Exception\StreamException;
use Flow\ETL\IO\Extractor;
use PHPUnit\Framework\Attributes\DataProvider;
use Throwable;

use function Flow\ETL\Adapter\CSV\from_csv;
use function Flow\ETL\Adapter\JSON\from_json;
use function Flow\ETL\Adapter\JSON\from_json_lines;
use function Flow\ETL\DSL\int_schema;
use function Flow\ETL\DSL\schema;
use function Flow\ETL\DSL\skip_rows_handler;
use function Flow\ETL\DSL\to_array;
use function Flow\Floe\DSL\from_floe;
use function Flow\Floe\DSL\to_floe;

final class DownloadTest extends StreamTestCase
{
    private const STOCK = [['bin' => 7, 'units' => 150], ['bin' => 8, 'units' => 4275]];

    private ?LoopbackServer $server = null;

    protected function setUp(): void
    {
        stream_wrapper_register('sized', SizedWrapper::class);
    }

    protected function tearDown(): void
    {
        $this->server = null;
        SizedWrapper::$lostBytes = 0;
        stream_wrapper_unregister('sized');
        parent::tearDown();
    }

    public static function transfers(): iterable
    {
        foreach (['csv', 'jsonl', 'json', 'csv.gz', 'floe'] as $format) {
            foreach (['length', 'chunks', 'redirect', 'resource', 'wrapper'] as $way) {
                yield "{$format} by {$way}" => [$format, $way];
            }
        }
    }

    /** @dataProvider transfers */
    #[DataProvider('transfers')]
    public function test_a_whole_download_reads_and_a_cut_one_throws(string $format, string $way): void
    {
        self::assertSame(self::STOCK, self::rows($this->source($format, $way, lostBytes: 0)));
        self::assertFails(
            StreamException::class,
            'cut off',
            fn() => self::rows($this->source($format, $way, lostBytes: $way === 'chunks' ? 10 : 3)),
        );
    }

    public function test_a_response_that_lacks_only_its_last_chunk_is_cut_off(): void
    {
        self::assertFails(
            StreamException::class,
            'before its last chunk',
            fn() => self::rows($this->source('csv', 'chunks', lostBytes: 5)),
        );
    }

    public function test_chunks_of_any_size_span_the_blocks(): void
    {
        $text = self::longCsv(9000);
        $expected = self::rows(from_csv($this->file('plain.csv', $text)));

        foreach ([3, 4093, 300_000] as $size) {
            self::assertSame($expected, self::rows(from_csv($this->serve('long.csv', self::chunked($text, $size)))));
        }
    }

    public function test_neither_a_handler_nor_a_rejects_loader_hides_a_cut(): void
    {
        $text = self::longCsv(9000);
        $url = $this->serve('long.csv', substr(self::sized($text), 0, -20));
        $source = static fn() => from_csv($url, schema: schema(int_schema('id')));
        $rejects = [];

        self::assertFails(
            StreamException::class,
            'of its ' . strlen($text) . ' bytes',
            static fn() => self::flow()->read($source())->onError(skip_rows_handler())->count(),
        );
        self::assertFails(
            StreamException::class,
            'cut off',
            static fn() => self::rows($source()->withCorruptedRecords(to_array($rejects))),
        );
    }

    public function test_the_default_context_still_applies(): void
    {
        $url = $this->serve('stock.csv', self::chunked("bin\n7\n", 2));
        $code =
            "stream_context_set_default(['http' => ['header' => 'X-Depot: north']]);"
            . "echo \$flow->read(from_csv('{$url}'))->count(), ' ', file_get_contents('{$url}');";

        self::assertSame("1 bin\n7\n", self::script($code));
        self::script(explode(", ' '", $code)[0] . ';');
        self::assertStringContainsString('X-Depot: north', file_get_contents($this->path('request')));
    }

    public function test_errors_show_neither_a_password_nor_a_signature(): void
    {
        $responses = [
            substr(self::sized("bin\n7\n8\n"), 0, -2),
            "HTTP/1.1 403 Forbidden\r\n\r\n",
            self::sized("bin,units\n7,1\n8,2\n9,3,4\n"),
        ];

        foreach ($responses as $response) {
            $url = str_replace('://', '://ann:hunter2@', $this->serve('stock.csv', $response)) . '?sig=hunter2';
            $failure = self::assertFails(Throwable::class, 'stock.csv', static fn() => self::rows(from_csv($url)));

            self::assertStringNotContainsString('hunter2', $failure->getMessage());
        }
    }

    public function test_an_object_that_is_opened_again_must_start_as_before(): void
    {
        $lines = static fn(int $units) => str_repeat("{\"units\":{$units}}\n", 60_000);
        SizedWrapper::$objects['sized://stock.jsonl'] = [$lines(1), $lines(2)];
        $source = from_json_lines('sized://stock.jsonl')->open(self::backend());
        $read = static fn() => iterator_count($source->extract(self::backend(), new Extractor\Criteria()));
        $read();

        self::assertFails(StreamException::class, 'replaced, cut or rewritten', $read);
    }

    private static function chunked(string $body, int $size): string
    {
        $chunks = array_map(
            static fn(string $part) => sprintf("%X\r\n%s\r\n", strlen($part), $part),
            str_split($body, $size),
        );

        return "HTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\n\r\n" . implode('', $chunks) . "0\r\n\r\n";
    }

    private static function sized(string $body): string
    {
        return "HTTP/1.1 200 OK\r\ncontent-length: " . strlen($body) . "\r\n\r\n{$body}";
    }

    private function body(string $format): string
    {
        if ($format === 'floe' && !is_file($this->path('made.floe'))) {
            self::write(to_floe($this->path('made.floe')), self::STOCK);
        }

        return match ($format) {
            'csv' => "bin,units\n7,150\n8,4275\n",
            'csv.gz' => gzencode($this->body('csv')),
            'jsonl' => implode("\n", array_map(json_encode(...), self::STOCK)) . "\n\n\n",
            'json' => json_encode(self::STOCK),
            'floe' => file_get_contents($this->path('made.floe')),
        };
    }

    private function serve(string $name, string $response): string
    {
        $this->file($name, $response);
        $this->server ??= new LoopbackServer($this->path());

        return "http://{$this->server->address}/{$name}";
    }

    private function source(string $format, string $way, int $lostBytes): Extractor
    {
        $body = $this->body($format);
        $response = $way === 'chunks' ? self::chunked($body, 11) : self::sized($body);
        $url = $this->serve("stock.{$format}", substr($response, 0, strlen($response) - $lostBytes));
        SizedWrapper::$objects["sized://stock.{$format}"] = [$body];
        SizedWrapper::$lostBytes = $lostBytes;

        $target = match ($way) {
            'redirect' => $this->serve(
                'moved',
                "HTTP/1.1 302 Found\r\nContent-Length: 9999\r\nLocation: {$url}\r\n\r\n",
            ),
            'resource' => fopen($url, 'rb'),
            'wrapper' => "sized://stock.{$format}",
            default => $url,
        };

        return match ($format) {
            'jsonl' => from_json_lines($target),
            'json' => from_json($target),
            'floe' => from_floe($target),
            default => from_csv($target),
        };
    }
}
