<?php

declare(strict_types=1);

namespace Flow\Floe\IO;

use Flow\ETL\IO\Format\NativeSink;
use Flow\ETL\IO\Layout\Commit\StagedWrite;
use Flow\ETL\IO\Loader\FileLoader;
use Flow\ETL\IO\Loader\WriteLayout;
use Flow\ETL\Values\Column\Backend;
use Flow\ETL\Values\Column\NativeType;
use Flow\ETL\Values\Schema;
use Flow\ETL\Values\Schema\Metadata;
use Flow\Filesystem\Filesystem;
use Flow\Filesystem\Local\NativeLocalFilesystem;
use Flow\Filesystem\Path;
use Flow\Floe\Options;
use Flow\Floe\Storage\Footer;

/** Writes Floe files, which keep every column's type. */
final class FloeLoader extends FileLoader implements NativeSink
{
    private readonly Metadata $metadata;
    private ?Schema $declared = null;

    /**
     * @internal
     *
     * @param string|Path|resource $path
     */
    public function __construct(
        mixed $path,
        ?Metadata $metadata = null,
        private readonly Options $options = new Options(),
        Filesystem $filesystem = new NativeLocalFilesystem(),
    ) {
        parent::__construct($path, $filesystem);

        $this->metadata = $metadata ?? Metadata::empty();
    }

    /** The schema of the files. Nothing is cast to it, but a nullable column that the rows lack is written as null. */
    public function withSchema(Schema $schema): self
    {
        $this->declared = $schema;

        return $this;
    }

    /** @internal */
    public function bind(Schema $schema): WriteLayout
    {
        $layout = parent::bind($schema);
        $fit = $this->fit($layout);
        $fit->check($schema);

        // A name that the footer cannot hold should fail before the rows are read, not after.
        (new Footer($fit->schema, [], 0, $this->metadata))->frame('');

        return $layout;
    }

    /** @internal */
    public function nativeFormat(WriteLayout $layout): array|string
    {
        $schema = $this->fit($layout)->schema;

        return match (true) {
            $this->options->codec->id() !== 0 => 'the codec is PHP code',
            $layout->partitionIndexes !== [] => 'the frames of partitions are cut in PHP',
            !$schema->isSame($layout->body) => 'the rows are fitted to a declared schema in PHP',
            default => ['floe' => [
                'types' => NativeType::types($schema),
                'names' => array_map(static fn(string $name): string => json_encode(
                    $name,
                    JSON_THROW_ON_ERROR,
                ), $schema->names()),
                'footer' => (new Footer($schema, [], 0, $this->metadata))->fixedMembers(),
            ]],
        };
    }

    /** @internal Public for merge_floe(), which adds whole frames. */
    public function writer(WriteLayout $layout, StagedWrite $staging, Backend $backend): FloeWriter
    {
        return new FloeWriter($this->fit($layout), $layout, $staging, $this->options, $this->metadata);
    }

    private function fit(WriteLayout $layout): Fit
    {
        $leftOut = $this->columnsInPathOnly();

        return new Fit($this->declared?->gracefulRemove(...$leftOut) ?? $layout->body, $leftOut, $this->uri());
    }
}
