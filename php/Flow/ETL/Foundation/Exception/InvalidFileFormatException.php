<?php

declare(strict_types=1);

namespace Flow\ETL\Foundation\Exception;

/** A file is damaged, or is not of the format that it was read as. */
final class InvalidFileFormatException extends RuntimeException {}
