<?php

declare(strict_types=1);

namespace Flow\ETL\Adapter\Http\IO\Extractor;

use ArrayObject;
use Flow\ETL\Adapter\Http\IO\Extractor\Pagination\Paginator;
use Flow\ETL\Adapter\Http\IO\HttpException;
use Flow\ETL\Adapter\Http\IO\Message\DottedPath;
use Flow\ETL\Adapter\Http\IO\Message\Exchange;
use Flow\ETL\Adapter\Http\IO\Message\JsonBody;
use Flow\ETL\Adapter\Http\IO\Message\Origins;
use Flow\ETL\Adapter\Http\IO\Message\Retries;
use Flow\ETL\Adapter\JSON\IO\Extractor\JsonLinesExtractor;
use Flow\ETL\Adapter\JSON\IO\Records\JsonText;
use Flow\ETL\Foundation\Exception\CorruptedRecordException;
use Flow\ETL\Foundation\Exception\InferredSchemaException;
use Flow\ETL\Foundation\Resources;
use Flow\ETL\IO\Extractor\ChangingSource;
use Flow\ETL\IO\Extractor\ColumnTypes;
use Flow\ETL\IO\Extractor\Criteria;
use Flow\ETL\IO\Extractor\Signal;
use Flow\ETL\IO\Inference\SchemaInferenceBuilder;
use Flow\ETL\Values\Column\Backend;
use Flow\ETL\Values\Schema;
use Flow\Filesystem\Stream\Handle;
use Flow\Types\Type;
use Flow\Types\Value\Preview;
use Generator;
use Psr\Http\Client\ClientInterface;
use Psr\Http\Message\RequestInterface;

/**
 * Reads the records of a paged JSON API as rows, typed as `from_json()` types them.
 *
 * With a schema, a page is asked for when its rows are wanted. Without one, all pages go to a temporary file first.
 */
final class HttpJsonExtractor extends HttpExtractor implements ChangingSource
{
    private readonly DottedPath $path;

    private Origins $origins;

    private Retries $retries;

    private ?ColumnTypes $types = null;

    /** @var ArrayObject<int, Handle> the pages that a plan has fetched and no run has read, shared by all copies */
    private readonly ArrayObject $unread;

    /** @var ?array{Handle, JsonLinesExtractor} of the plan that this copy is for */
    private ?array $fetched = null;

    private ?Backend $backend = null;

    /** @internal */
    public function __construct(
        ClientInterface $client,
        private readonly RequestInterface $request,
        string $recordsPath,
        private readonly ?Paginator $paginator,
    ) {
        parent::__construct($client);
        $this->path = new DottedPath($recordsPath);
        [$this->origins, $this->retries] = [new Origins(), new Retries()];
        /** @var ArrayObject<int, Handle> $unread */
        $unread = new ArrayObject();
        $this->unread = $unread;
    }

    /** @internal */
    public function open(Backend $backend, Resources $resources = new Resources()): static
    {
        $copy = clone $this;
        [$copy->fetched, $copy->backend] = [null, $backend];

        return $copy;
    }

    public function extract(Backend $backend, Criteria $criteria): Generator
    {
        [$left, $before] = [$criteria->limit ?? PHP_INT_MAX, 0];

        foreach ($left > 0 ? $this->readers() : [] as $reader) {
            $read = 0;

            try {
                foreach ($reader->extract(
                    $backend,
                    new Criteria(limit: $criteria->limit === null ? null : $left),
                ) as $rows) {
                    $read += $rows->count();
                    $signal = yield $rows;

                    if ($signal === Signal::STOP || $read >= $left) {
                        return;
                    }
                }
            } catch (CorruptedRecordException $bad) {
                throw $this->badRecord($bad, $before);
            }

            [$left, $before] = [$left - $read, $before + $read];
        }
    }

    public function isRepeatable(): bool
    {
        return true;
    }

    public function schema(): Schema
    {
        if ($this->declared !== null) {
            return $this->types?->apply($this->declared) ?? $this->declared;
        }

        try {
            return $this->whole()->schema();
        } catch (CorruptedRecordException $bad) {
            throw $this->badRecord($bad, 0);
        }
    }

    /**
     * Declares the types of some columns, and leaves the others as they are found.
     *
     * @param array<array-key, Type<mixed>|string> $types by column
     */
    public function withTypes(array $types): self
    {
        [$this->types, $this->fetched] = [ColumnTypes::of($types, $this->types), null];

        return $this;
    }

    /** How often a busy server is asked again for a page, and the longest wait that it may ask for. */
    public function withRetries(int $times = 5, int $maxWaitSeconds = 300): self
    {
        $this->retries = new Retries($times, $maxWaitSeconds);

        return $this;
    }

    /** Lets a response lead to these origins, as in "https://cdn.example.com". They get none of the request's credentials. */
    public function withOtherOrigins(string ...$origins): self
    {
        $this->origins = new Origins(...$origins);

        return $this;
    }

    /** @return Generator<int, JsonLinesExtractor> */
    private function readers(): Generator
    {
        if ($this->declared === null) {
            $reader = $this->whole();
            $this->unread->exchangeArray([]);

            yield $reader;

            return;
        }

        foreach ($this->pages() as $lines) {
            /** @var resource $stream */
            $stream = fopen('php://memory', 'r+b');
            fwrite($stream, $lines);
            rewind($stream);

            yield (new JsonLinesExtractor($stream))->withSchema($this->schema());
        }
    }

    private function whole(): JsonLinesExtractor
    {
        if ($this->fetched === null) {
            $file = $this->unread->getArrayCopy()[0] ?? $this->download();
            $this->unread->exchangeArray([$file]);
            $reader = (new JsonLinesExtractor($file->path()))->inferSchema((new SchemaInferenceBuilder())->everyRow());
            $reader = $this->types === null ? $reader : $reader->withTypes($this->types->types);
            $this->fetched = [$file, $this->backend === null ? $reader : $reader->open($this->backend)];
        }

        return $this->fetched[1];
    }

    private function download(): Handle
    {
        [$file, $isEmpty] = [Handle::temporary(), true];

        foreach ($this->pages() as $lines) {
            $file->write($lines);
            $isEmpty = false;
        }

        $file->flush();

        return $isEmpty
            ? throw InferredSchemaException::emptySource(
                'the list at ' . HttpException::shown($this->request->getUri()),
            )
            : $file;
    }

    /** @return Generator<int, string> the records of each page that has any, as JSON lines */
    private function pages(): Generator
    {
        $request = $this->request->hasHeader('Accept')
            ? $this->request
            : $this->request->withHeader('Accept', 'application/json');
        $admit = fn(RequestInterface $next, Exchange $from): RequestInterface => $this->origins->admit(
            $request,
            $next,
            $from,
        );
        $send = fn(RequestInterface $next): Exchange => $this->retries->succeed($next, $this->send(...), $admit);
        $pages = ($this->paginator ?? Paginator::none())->pages($request, $send, $this->origins);
        $previous = null;

        while (($exchange = $pages->current()) !== null) {
            $records = $this->records($exchange);

            // Taken for the empty last page, it would cut the rows short.
            if ($records === [] && self::reportsError($exchange)) {
                throw $exchange->failure('gave an error in place of records. The exception\'s $response has the body.');
            }

            if ($records === $previous && $records !== []) {
                throw $exchange->failure(
                    'gave the records of the page before it again. Check the name under which the page is sent, or give the paginator a stop_when.',
                );
            }

            if ($records !== []) {
                yield implode("\n", array_map(JsonText::onOneLine(...), $records)) . "\n";
            }

            $previous = $records;
            $pages->send(count($records));
        }

        // A page that leads to itself is the last, unless the server keeps the position and the cursor only names it.
        $again = $previous === [] ? null : $pages->getReturn();
        $exchange = $again === null ? null : $send($again);

        if ($exchange !== null && !in_array($this->records($exchange), [[], $previous], true)) {
            throw $exchange->failure(
                'gave other records for the same request, so its last page cannot be told. Give the paginator a stop_when, or use from_dynamic_http_requests().',
            );
        }
    }

    private static function reportsError(Exchange $exchange): bool
    {
        $body = $exchange->body();

        return (bool) $body->value(new DottedPath('error')) || (bool) $body->value(new DottedPath('errors'));
    }

    /** @return list<string> */
    private function records(Exchange $exchange): array
    {
        $body = $exchange->body();

        if (!$body instanceof JsonBody) {
            throw $exchange->failure('gave XML. Read that with from_http_paginated().');
        }

        if ($body->isEmpty(new DottedPath(''))) {
            return [];
        }

        $records =
            $body->records($this->path)
            ?? (
                $this->path->isOptional
                    ? []
                    : throw $exchange->failure(sprintf(
                        'gave nothing at "%1$s"; its keys are [%2$s]. Check records_path, or write "?%1$s" if an empty page leaves it out.',
                        $this->path->text,
                        implode(', ', array_map(Preview::of(...), array_slice($body->keys(), 0, 20))),
                    ))
            );

        // An envelope would be one row, and never the empty page that ends the reading.
        if ($this->paginator !== null && $this->path->steps === [] && $body->keys() !== []) {
            throw $exchange->failure(
                'gave an object, not a list. Name the key that holds the records in records_path.',
            );
        }

        foreach ($records as $record) {
            if ($record[0] !== '{') {
                throw $exchange->failure(
                    "gave records at \"{$this->path->text}\" that are not objects. Check records_path.",
                );
            }
        }

        return $records;
    }

    private function badRecord(CorruptedRecordException $bad, int $before): HttpException
    {
        return HttpException::of(
            $this->request,
            sprintf(
                'gave a bad record, number %d of all pages: %s. Declare another type with withSchema() or withTypes().',
                $before + $bad->recordLine,
                $bad->reason,
            ),
        );
    }
}
