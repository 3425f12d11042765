<?php

declare(strict_types=1);

namespace Flow\ETL\IO\Format;

use Flow\ETL\Foundation\Exception\InvalidFileFormatException;
use Flow\ETL\IO\Stream\Blocks;
use Flow\ETL\IO\Text\Input;
use Flow\Filesystem\Path\Address;
use Flow\Filesystem\Stream\Handle;

/**
 * A file of another store in a private temporary one, for a reader that must seek. It goes away with this object.
 *
 * @internal
 */
final readonly class LocalCopy
{
    public string $path;

    private Handle $file;

    /** @param string $name the path of the original */
    public function __construct(
        public string $name,
        Input $input,
    ) {
        $this->file = Handle::temporary();
        $this->path = $this->file->path();

        for ($offset = 0; ($block = $input->read(Blocks::BYTES, $offset)) !== ''; $input->release($offset)) {
            $this->file->write($block);
            $offset += strlen($block);
        }

        $this->file->flush();
        $input->close();
    }

    /** The same failure, naming the original. */
    public function renamed(InvalidFileFormatException $failure): InvalidFileFormatException
    {
        return new InvalidFileFormatException(str_replace(
            $this->path,
            Address::shown($this->name),
            $failure->getMessage(),
        ));
    }
}
