<?php

declare(strict_types=1);

namespace Flow\ETL\Adapter\Arrow\IO;

use Flow\ETL\Foundation\Exception\InvalidArgumentException;
use Flow\ETL\IO\Format\NameGuard;
use Flow\ETL\IO\Format\NativeSink;
use Flow\ETL\IO\Format\PushedWriter;
use Flow\ETL\IO\Format\Unwritable;
use Flow\ETL\IO\Layout\Commit\StagedWrite;
use Flow\ETL\IO\Loader\FileLoader;
use Flow\ETL\IO\Loader\FileWriter;
use Flow\ETL\IO\Loader\WriteLayout;
use Flow\ETL\IO\Stream\Endpoint;
use Flow\ETL\IO\Text\Compression;
use Flow\ETL\Values\Column\Backend;
use Flow\ETL\Values\Column\Extension;
use Flow\ETL\Values\Column\NativeType;
use Flow\ETL\Values\Schema;
use Flow\Filesystem\Filesystem;
use Flow\Filesystem\Local\NativeLocalFilesystem;
use Flow\Filesystem\Path;
use Flow\Native\Shape;

/** Writes Arrow IPC files and streams. The extension encodes them on every backend. */
final class ArrowLoader extends FileLoader implements NativeSink
{
    /** @var 'lz4'|'zstd'|null */
    private ?string $compression = null;

    private readonly bool $isNameless;

    private bool $isStream;

    /**
     * @internal
     *
     * @param string|Path|resource $path
     */
    public function __construct(mixed $path, Filesystem $filesystem = new NativeLocalFilesystem())
    {
        Extension::require('Writing Arrow');
        parent::__construct($path, $filesystem);
        NameGuard::check($this->path, 'Arrow', 'arrow', 'feather');

        if (Compression::of($this->path) !== null) {
            throw new InvalidArgumentException(
                "Cannot write Arrow to \"{$this->uri()}\": the name promises an archive. End it with .arrow, and use withCompression().",
            );
        }

        $this->isNameless = (new Endpoint($path, $filesystem))->isNameless();
        $this->isStream = $this->isNameless || str_ends_with(strtolower($this->path->location()), '.arrows');
    }

    /** The stream format, which has no footer. It is the default for an open stream, and for a name that ends in `.arrows`. */
    public function asStream(bool $asStream = true): self
    {
        $this->isStream = $asStream;

        return $this;
    }

    /** `'lz4'`, `'zstd'`, or null for none, which every reader takes. */
    public function withCompression(?string $compression): self
    {
        $this->compression = match ($compression) {
            null, 'lz4', 'zstd' => $compression,
            default => throw new InvalidArgumentException(
                "Arrow's compression is 'lz4', 'zstd' or null, but got '{$compression}'.",
            ),
        };

        return $this;
    }

    /** @internal */
    public function bind(Schema $schema): WriteLayout
    {
        $layout = parent::bind($schema);
        $problem = Unwritable::reason($layout->body);

        return $problem === null
            ? $layout
            : throw new InvalidArgumentException("Cannot write \"{$this->uri()}\" as Arrow: {$problem}.");
    }

    /**
     * @internal
     *
     * @return array{arrow: !Shape::ArrowWriteOptions}
     */
    public function nativeFormat(WriteLayout $layout): array
    {
        return ['arrow' => [
            'fields' => NativeType::fields($layout->body),
            'codec' => $this->compression,
            'framing' => match (true) {
                !$this->isStream => 'file',
                $this->writesText() && !$this->hasNoRows() => 'pipe',
                default => 'stream',
            },
        ]];
    }

    protected function writer(WriteLayout $layout, StagedWrite $staging, Backend $backend): FileWriter
    {
        return new PushedWriter($this, $layout, $this->nativeFormat($layout), $layout->body, $backend);
    }

    /** The messages of a stream can go out as they come, as text does. */
    protected function writesText(): bool
    {
        return $this->isStream && $this->isNameless;
    }
}
