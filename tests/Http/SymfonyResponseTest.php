<?php

declare(strict_types=1);

namespace Flow\Tests\Http;

use Exception;
use Flow\Bridge\Symfony\HttpFoundation\DataStream;
use Flow\Bridge\Symfony\HttpFoundation\Output;
use Flow\Bridge\Symfony\HttpFoundation\Output\CSVOutput;
use Flow\Bridge\Symfony\HttpFoundation\Output\JsonOutput;
use Flow\Bridge\Symfony\HttpFoundation\Output\ParquetOutput;
use Flow\Bridge\Symfony\HttpFoundation\Output\XMLOutput;
use Flow\Bridge\Symfony\HttpFoundation\Response\FlowBufferedResponse;
use Flow\Bridge\Symfony\HttpFoundation\Response\FlowStreamedResponse;
use Flow\ETL\Foundation\Exception\EvaluationException;
use Flow\ETL\Foundation\Exception\InvalidArgumentException;
use Flow\ETL\Foundation\Exception\SchemaDefinitionNotFoundException;
use Flow\Parquet\ParquetFile\Compressions;
use Flow\Tests\Support\FlowTestCase;
use Flow\Tests\Support\Packages;
use PHPUnit\Framework\Attributes\DataProvider;
use Symfony\Component\HttpFoundation\Request;
use Symfony\Component\HttpFoundation\Response;

use function Flow\Bridge\Symfony\HttpFoundation\http_csv_output;
use function Flow\Bridge\Symfony\HttpFoundation\http_json_output;
use function Flow\Bridge\Symfony\HttpFoundation\http_on_complete;
use function Flow\Bridge\Symfony\HttpFoundation\http_parquet_output;
use function Flow\Bridge\Symfony\HttpFoundation\http_stream_open;
use function Flow\Bridge\Symfony\HttpFoundation\http_xml_output;
use function Flow\ETL\Adapter\CSV\from_csv;
use function Flow\ETL\Adapter\Parquet\from_parquet;
use function Flow\ETL\DSL\analyze;
use function Flow\ETL\DSL\from_array;
use function Flow\ETL\DSL\int_schema;
use function Flow\ETL\DSL\limit;
use function Flow\ETL\DSL\lit;
use function Flow\ETL\DSL\ref;
use function Flow\ETL\DSL\schema;
use function Flow\ETL\DSL\select;
use function Flow\ETL\DSL\str_schema;

final class SymfonyResponseTest extends FlowTestCase
{
    private const ROWS = [['id' => 1, 'name' => 'Zoë'], ['id' => 2, 'name' => '=1+1']];

    protected function setUp(): void
    {
        Packages::load('Symfony/Component/HttpFoundation');
    }

    public static function outputs(): iterable
    {
        yield 'CSV' => [http_csv_output(), 'text/csv', "id,name\n1,Zoë\n2,'=1+1\n"];
        yield 'CSV with options' => [
            new CSVOutput(withHeader: false, separator: ';', newLineSeparator: "\r\n"),
            'text/csv',
            "1;Zoë\r\n2;'=1+1\r\n",
        ];
        yield 'JSON' => [http_json_output(), 'application/json', json_encode(self::ROWS)];
        yield 'JSON with options' => [
            new JsonOutput(flags: JSON_UNESCAPED_UNICODE),
            'application/json',
            json_encode(self::ROWS, JSON_UNESCAPED_UNICODE),
        ];
    }

    /** @dataProvider outputs */
    #[DataProvider('outputs')]
    public function test_both_responses_have_the_rows_in_the_format(Output $output, string $type, string $content): void
    {
        [$streamed, $buffered] = [self::stream()->streamedResponse($output), self::stream()->response($output)];

        self::assertInstanceOf(FlowStreamedResponse::class, $streamed);
        self::assertInstanceOf(FlowBufferedResponse::class, $buffered);
        self::assertSame([$content, $content, $content], [
            self::sent($streamed),
            self::sent($buffered),
            $buffered->getContent(),
        ]);
        self::assertSame([$type, $type], [
            $streamed->headers->get('Content-Type'),
            $buffered->headers->get('Content-Type'),
        ]);
    }

    public function test_xml_has_the_names_that_are_asked_for(): void
    {
        $default = self::stream()->streamedResponse(http_xml_output());
        $named = self::stream()->response(new XMLOutput(rootElementName: 'people', rowElementName: 'person'));

        self::assertSame('application/xml', $default->headers->get('Content-Type'));
        self::assertSame(
            ['Zoë', '=1+1'],
            array_map(strval(...), simplexml_load_string(self::sent($default))->xpath('/rows/row/name')),
        );
        self::assertCount(2, simplexml_load_string($named->getContent())->xpath('/people/person'));
    }

    public function test_parquet_reads_back(): void
    {
        self::requireExtension();
        $responses = [
            self::stream()->streamedResponse(http_parquet_output()),
            self::stream()->response(new ParquetOutput(compressions: Compressions::GZIP)),
        ];

        foreach ($responses as $index => $response) {
            $file = $this->file("{$index}.parquet", self::sent($response));

            self::assertSame('application/parquet', $response->headers->get('Content-Type'));
            self::assertSame(self::ROWS, self::flow()->read(from_parquet($file))->fetch()->toArray());
        }
    }

    public function test_headers_and_the_status_can_be_changed(): void
    {
        $default = self::stream()->streamedResponse(http_csv_output());
        $changed = self::stream()
            ->status(201)
            ->withoutHeader('PRAGMA')
            ->headers(['X-A' => '1', 'content-type' => 'text/plain'])
            ->headers(['Cache-Control' => 'max-age=60, public'])
            ->response(http_csv_output());
        $headers = static fn(Response $response) => [
            $response->getStatusCode(),
            ...array_map($response->headers->get(...), [
                'Cache-Control',
                'X-Accel-Buffering',
                'Pragma',
                'Content-Type',
                'X-A',
                'Content-Disposition',
            ]),
        ];

        self::assertSame(
            [200, 'must-revalidate, no-cache, no-store, private', 'no', 'no-cache', 'text/csv', null, null],
            $headers($default),
        );
        self::assertSame([201, 'max-age=60, public', 'no', null, 'text/plain', '1', null], $headers($changed));
    }

    public function test_any_name_makes_one_valid_header(): void
    {
        $header = static fn(string $name, bool $attachment = true) => self::stream()
            ->as($name, $attachment)
            ->response(http_csv_output())
            ->headers->get('Content-Disposition');

        self::assertSame('attachment; filename=orders.csv', $header('orders.csv'));
        self::assertSame("inline; filename=\"_ 5_.csv\"; filename*=utf-8''%C5%BC%205%25.csv", $header(
            'ż 5%.csv',
            false,
        ));
        self::assertSame('attachment; filename=".._a__B: \"?"', $header("../a\r\nB: \"\xFF"));
    }

    public function test_the_last_transformations_apply_to_a_source_or_a_frame(): void
    {
        $frame = self::flow()->read(from_array(self::ROWS));

        foreach ([self::stream(), DataStream::open($frame)] as $stream) {
            $stream->transform(limit(0))->transform(select('id'), static fn($frame) => $frame->filter(ref('id')->equals(
                2,
            )));

            self::assertSame("id\n2\n", $stream->response(http_csv_output())->getContent());
        }

        self::assertFails(
            InvalidArgumentException::class,
            'data_frame()',
            static fn() => http_stream_open($frame)->config(self::config()),
        );
    }

    public function test_rows_go_out_while_they_are_read_and_the_closure_hears_of_the_end(): void
    {
        [$lengths, $reports] = [[], []];
        $rows = static function () use (&$lengths) {
            for ($id = 0; $id < 4000; $id++) {
                $lengths[] = ob_get_length();

                yield ['id' => $id, 'text' => str_repeat('x', 2000)];
            }
        };
        $response = http_stream_open(from_array($rows, schema(int_schema('id'), str_schema('text')))->withBatchSize(
            100,
        ))
            ->config(self::config()->analyze(analyze()))
            ->onComplete(http_on_complete(static function ($report) use (&$reports): void {
                $reports[] = $report->statistics()->totalRows();
            }))
            ->streamedResponse(http_csv_output());

        self::assertSame([[], []], [$lengths, $reports]);
        self::assertSame(4001, substr_count(self::sent($response), "\n"));
        self::assertGreaterThan(0, end($lengths));
        self::assertSame([4000], $reports);
    }

    public function test_a_head_request_reads_no_rows(): void
    {
        $response = self::stream()
            ->transform(static fn($frame) => $frame->withColumn('x', ref('id')->divide(0)))
            ->streamedResponse(http_csv_output());

        self::assertSame('', self::sent($response->prepare(Request::create('/', 'HEAD'))));
    }

    public function test_a_mistake_in_the_plan_shows_before_the_headers_and_a_later_one_is_no_completion(): void
    {
        $stream = self::stream()->onComplete(http_on_complete(static fn() => self::fail('It did not complete.')));

        self::assertFails(
            SchemaDefinitionNotFoundException::class,
            'nmae',
            static fn() => $stream->transform(select('nmae'))->streamedResponse(http_csv_output()),
        );
        self::assertFails(
            Exception::class,
            'none.csv',
            fn() => http_stream_open(from_csv($this->path('none.csv')))->streamedResponse(http_csv_output()),
        );

        $response = $stream
            ->transform(static fn($frame) => $frame->withColumn('x', lit(1)->divide(ref('id')->minus(2))))
            ->streamedResponse(http_json_output());
        self::assertFails(EvaluationException::class, 'zero', static fn() => self::sent($response));
        self::assertFails(EvaluationException::class, 'zero', static fn() => $stream->response(http_json_output()));
    }

    private static function stream(): DataStream
    {
        return http_stream_open(from_array(self::ROWS))->config(self::config());
    }

    private static function sent(Response $response): string
    {
        ob_start();

        try {
            $response->sendContent();

            return ob_get_contents();
        } finally {
            ob_end_clean();
        }
    }
}
