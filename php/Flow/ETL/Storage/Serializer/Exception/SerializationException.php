<?php

declare(strict_types=1);

namespace Flow\ETL\Storage\Serializer\Exception;

use Flow\ETL\Foundation\Exception\RuntimeException;

final class SerializationException extends RuntimeException {}
