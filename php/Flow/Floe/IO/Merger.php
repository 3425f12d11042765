<?php

declare(strict_types=1);

namespace Flow\Floe\IO;

use Flow\ETL\Foundation\Exception\InvalidArgumentException;
use Flow\ETL\Foundation\Exception\WriteException;
use Flow\ETL\IO\Extractor\Criteria;
use Flow\ETL\IO\Extractor\SourceFile;
use Flow\ETL\IO\Stream\Endpoint;
use Flow\ETL\IO\Text\Inputs;
use Flow\ETL\Values\Column\Backend;
use Flow\ETL\Values\Column\PhpBackend;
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
    /** @var list<SourceFile> */
    private readonly array $files;

    /** @var array<string, Endpoint> the source of each file, by its path */
    private array $origins = [];

    private Schema $schema;
    private Metadata $metadata;

    /** @param array<array-key, string|Path> $sources */
    public function __construct(
        array $sources,
        private readonly Path $destination,
        private readonly Filesystem $filesystem,
    ) {
        $this->files = $this->files($sources);
        $schema = null;
        $this->metadata = Metadata::empty();

        foreach ($this->files as $source) {
            $footer = $this->open($source)->footer;
            $schema = $this->union($schema ?? $footer->schema, $footer->schema);
            $this->metadata = $this->metadata->merge($footer->metadata);
        }

        $this->schema = $schema ?? throw new InvalidArgumentException('merge_floe() needs at least one source.');
    }

    public function write(Backend $backend, bool $compact, ?Metadata $metadata): void
    {
        $loader = new FloeLoader(
            $this->destination,
            $this->metadata->merge($metadata ?? Metadata::empty()),
            filesystem: $this->filesystem,
        );
        $loader->begin($this->schema);

        try {
            $writer = $loader->writer($loader->bind($this->schema), $loader->staging(), $backend);
            $draft = $writer->onlyFile();

            foreach ($this->files as $source) {
                $file = $this->open($source);

                // Without checksums, only decoding shows that a frame is whole.
                if (!$compact && $file->hasChecksums && $file->footer->schema->names() === $this->schema->names()) {
                    $draft->copy($file);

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

    /**
     * Each source stands for the files that from_floe() reads there, but for those that are sources themselves.
     *
     * @param array<array-key, string|Path> $sources
     *
     * @return list<SourceFile>
     */
    private function files(array $sources): array
    {
        $origins = array_map(fn(string|Path $source): Endpoint => new Endpoint($source, $this->filesystem), $sources);
        $named = array_map(static fn(Endpoint $origin): string => $origin->path->location(), $origins);
        $isNamed = array_flip($named);
        $files = [];

        foreach ($sources as $key => $source) {
            $extractor = (new FloeExtractor($source, filesystem: $this->filesystem))->open(new PhpBackend());

            if ($extractor->partitionColumns() !== []) {
                throw new InvalidArgumentException(
                    "merge_floe() would lose the partition columns of \"{$extractor->uri()}\". Read it with from_floe(), and write it with to_floe().",
                );
            }

            foreach ($extractor->files(new Criteria(columns: [])) as $file) {
                if ($file->path === $named[$key] || !isset($isNamed[$file->path])) {
                    $files[] = $file;
                    $this->origins[$file->path] = $origins[$key];
                }
            }
        }

        return $files;
    }

    private function open(SourceFile $file): FloeFile
    {
        $input = Inputs::open($this->origins[$file->path]->at($file->path), listed: $file->version);

        return new FloeFile($file->path, $input, new NoopCodec(), new Limits());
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
