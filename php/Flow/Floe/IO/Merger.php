<?php

declare(strict_types=1);

namespace Flow\Floe\IO;

use Flow\ETL\Foundation\Exception\InvalidArgumentException;
use Flow\ETL\Foundation\Exception\WriteException;
use Flow\ETL\IO\Stream\Endpoint;
use Flow\ETL\Values\Column\Backend;
use Flow\ETL\Values\Schema;
use Flow\ETL\Values\Schema\Metadata;
use Flow\Filesystem\Exception\RuntimeException as FilesystemException;
use Flow\Filesystem\Filesystem;
use Flow\Filesystem\Path;
use Flow\Floe\Codec\NoopCodec;
use Flow\Floe\Exception\IncompatibleSchemaException;
use Flow\Floe\Storage\Limits;
use Flow\Types\Types;

/** @internal Writes the rows of several files into one, with the columns of them all. */
final class Merger
{
    private Schema $schema;
    private Metadata $metadata;

    /** @param array<array-key, string|Path> $sources */
    public function __construct(
        private readonly array $sources,
        private readonly Path $destination,
    ) {
        $schema = null;
        $this->metadata = Metadata::empty();

        foreach ($sources as $source) {
            $footer = self::open($source)->footer;
            $schema = $this->union($schema ?? $footer->schema, $footer->schema);
            $this->metadata = $this->metadata->merge($footer->metadata);
        }

        $this->schema = $schema ?? throw new InvalidArgumentException('merge_floe() needs at least one source.');
    }

    public function write(Backend $backend, bool $compact, ?Metadata $metadata, Filesystem $filesystem): void
    {
        $loader = new FloeLoader(
            $this->destination,
            $this->metadata->merge($metadata ?? Metadata::empty()),
            filesystem: $filesystem,
        );
        $loader->begin($this->schema);

        try {
            $writer = $loader->writer($loader->bind($this->schema), $loader->staging(), $backend);
            $draft = $writer->onlyFile();

            foreach ($this->sources as $source) {
                $file = self::open($source);

                if (!$compact && $file->footer->schema->names() === $this->schema->names()) {
                    $draft->endFrame();
                    self::copy($file, $draft);

                    continue;
                }

                foreach ($file->batches($file->footer->schema, 0, $backend) as $rows) {
                    $writer->write($rows);
                }
            }

            $writer->finish();
            $loader->closure();
        } catch (FilesystemException $failure) {
            throw WriteException::failed($loader->uri(), $failure);
        } finally {
            $loader->discard();
        }
    }

    private static function copy(FloeFile $file, FileDraft $draft): void
    {
        foreach ($file->frames() as [$body, $rows]) {
            $draft->addFrame($body, $rows);
        }
    }

    private static function open(string|Path $source): FloeFile
    {
        $endpoint = new Endpoint($source);

        return new FloeFile($endpoint->path->path(), $endpoint->input(null), new NoopCodec(), new Limits());
    }

    private function union(Schema $schema, Schema $other): Schema
    {
        foreach ($other->all() as $column) {
            $known = $schema->findDefinition($column->name());

            if ($known !== null && !Types::equal($known->type(), $column->type())) {
                throw IncompatibleSchemaException::otherType($this->destination->uri(), $known, $column);
            }
        }

        return $schema->merge($other);
    }
}
