<?php

declare(strict_types=1);

namespace Flow\ETL\Adapter\JSON\IO\Loader;

use Flow\ETL\Foundation\Resources;
use Flow\ETL\IO\Format\DecliningSink;
use Flow\ETL\IO\Format\TextFileLoader;
use Flow\ETL\IO\Loader\WriteLayout;
use Flow\ETL\Values\Column\Backend;
use Flow\ETL\Values\Rows;
use Flow\ETL\Values\Schema;
use JsonException;

/** @internal What the writers of JSON documents and of JSON lines share. Each row becomes an object. */
abstract class RecordLoader extends TextFileLoader implements DecliningSink
{
    /** Null between runs. */
    private ?int $rowsLoaded = null;

    private ?WriteOptions $options = null;

    public function withDateFormat(string $dateFormat): static
    {
        $this->options = new WriteOptions($this->options()->flags, $this->options()->dateTimeFormat, $dateFormat);

        return $this;
    }

    /** The default, ATOM, gains microseconds for the values that have some. */
    public function withDateTimeFormat(string $dateTimeFormat): static
    {
        $this->options = new WriteOptions($this->options()->flags, $dateTimeFormat, $this->options()->dateFormat);

        return $this;
    }

    /** The flags of json_encode(). A value that JSON cannot hold is an error whatever they say. */
    public function withFlags(int $flags): static
    {
        $this->options = new WriteOptions($flags, $this->options()->dateTimeFormat, $this->options()->dateFormat);

        return $this;
    }

    /** @internal */
    public function begin(Schema $schema, Resources $resources = new Resources()): void
    {
        parent::begin($schema, $resources);

        $this->rowsLoaded = 0;
    }

    public function discard(): void
    {
        $this->rowsLoaded = null;

        parent::discard();
    }

    public function load(Rows $rows, Backend $backend): void
    {
        try {
            parent::load($rows, $backend);
        } catch (JsonException $cause) {
            $body = $this->bind($rows->schema())->body;

            throw (new RecordEncoder($this->options()))->refusal($rows, $body, (int) $this->rowsLoaded, $this->uri())
            ?? $cause;
        }

        $this->rowsLoaded = (int) $this->rowsLoaded + $rows->count();
    }

    /** @internal */
    public function nativeFormat(WriteLayout $layout): array|string
    {
        return (new NativeFormat($this->options()))->of($layout->body, $this->framing());
    }

    /** @internal */
    public function encodeDeclined(Rows $body, int $firstRow): string
    {
        // The engine lays the lines out.
        $options = $this->options();
        $records = new RecordEncoder(
            new WriteOptions($options->flags & ~JSON_PRETTY_PRINT, $options->dateTimeFormat, $options->dateFormat),
        );

        try {
            return (new LinesEncoder($records))->encode($body);
        } catch (JsonException $cause) {
            throw $records->refusal($body, $body->schema(), $firstRow, $this->uri()) ?? $cause;
        }
    }

    /** @internal */
    public function options(): WriteOptions
    {
        return $this->options ?? new WriteOptions();
    }

    /** Null for lines. */
    protected function framing(): ?ArrayEncoder
    {
        return null;
    }
}
