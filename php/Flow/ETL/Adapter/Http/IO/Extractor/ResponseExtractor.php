<?php

declare(strict_types=1);

namespace Flow\ETL\Adapter\Http\IO\Extractor;

use Flow\ETL\Adapter\Http\IO\Message\Exchange;
use Flow\ETL\Adapter\Http\IO\Message\Secrets;
use Flow\ETL\Foundation\Exception\InvalidArgumentException;
use Flow\ETL\Foundation\Exception\SchemaDefinitionNotFoundException;
use Flow\ETL\IO\Extractor\Batches;
use Flow\ETL\IO\Extractor\Criteria;
use Flow\ETL\IO\Extractor\Signal;
use Flow\ETL\Values\Column\Backend;
use Flow\ETL\Values\Rows;
use Flow\ETL\Values\Rows\RowArrays;
use Flow\ETL\Values\Schema;
use Flow\ETL\Values\Schema\ColumnKind;
use Flow\ETL\Values\Schema\Definition;
use Flow\Types\Type\Logical\ListType;
use Flow\Types\Type\Logical\MapType;
use Flow\Types\Type\Native\IntegerType;
use Flow\Types\Type\Native\StringType;
use Generator;

/**
 * Gives a row for each response, whatever its status.
 *
 * @internal
 */
abstract class ResponseExtractor extends HttpExtractor
{
    /** @var positive-int */
    private int $batchSize = 1;

    public function extract(Backend $backend, Criteria $criteria): Generator
    {
        foreach (Batches::ofSize(
            Batches::window($this->rows($backend), 0, $criteria->limit),
            $this->batchSize,
            $backend,
        ) as $rows) {
            $signal = yield $rows;

            if ($signal === Signal::STOP) {
                return;
            }
        }
    }

    public function isRepeatable(): bool
    {
        return false;
    }

    public function schema(): Schema
    {
        [$text, $headers] = [new StringType(), new MapType(new StringType(), new ListType(new StringType()))];
        $all = new Schema(
            new Definition('response_body', $text, true),
            new Definition('response_headers', $headers),
            new Definition('response_status_code', new IntegerType()),
            new Definition('response_protocol_version', $text),
            new Definition('response_reason_phrase', $text),
            new Definition('request_body', $text, true),
            new Definition('request_uri', $text),
            new Definition('request_headers', $headers),
            new Definition('request_protocol_version', $text),
            new Definition('request_method', $text),
        );

        foreach (array_diff($this->declared?->names() ?? [], $all->names()) as $unknown) {
            throw SchemaDefinitionNotFoundException::named($unknown, $all->names());
        }

        return $this->declared ?? $all;
    }

    /** How many responses make a batch; by default one. */
    public function withBatchSize(int $batchSize): static
    {
        if ($batchSize < 1) {
            throw new InvalidArgumentException("A batch needs at least 1 row, but got {$batchSize}.");
        }

        $this->batchSize = $batchSize;

        return $this;
    }

    /** @return iterable<Exchange> each sent only when it is asked for */
    abstract protected function exchanges(): iterable;

    /** @return Generator<int, Rows> */
    private function rows(Backend $backend): Generator
    {
        $schema = $this->schema();
        $type = $schema->has('response_body') ? $schema->get('response_body')->type() : new StringType();
        $number = 0;

        foreach ($this->exchanges() as $exchange) {
            [$request, $response, $sent] = [
                $exchange->request,
                $exchange->response,
                Exchange::sent($exchange->request),
            ];

            yield RowArrays::toRows(
                [[
                    'response_body' => match (true) {
                        $exchange->text === '' => null,
                        ColumnKind::of($type)->isNested() => $exchange->body()->toArrays($type),
                        default => $exchange->text,
                    },
                    'response_headers' => Secrets::responseHeaders($response),
                    'response_status_code' => $response->getStatusCode(),
                    'response_protocol_version' => $response->getProtocolVersion(),
                    'response_reason_phrase' => $response->getReasonPhrase(),
                    'request_body' => $sent === '' ? null : Secrets::body($sent),
                    'request_uri' => Secrets::address((string) $request->getUri()),
                    'request_headers' => Secrets::requestHeaders($request),
                    'request_protocol_version' => $request->getProtocolVersion(),
                    'request_method' => $request->getMethod(),
                ]],
                $schema,
                $backend,
                $number++,
            );
        }
    }
}
