from google.protobuf.internal import containers as _containers
from google.protobuf.internal import enum_type_wrapper as _enum_type_wrapper
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from typing import ClassVar as _ClassVar, Iterable as _Iterable, Mapping as _Mapping, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor
TYPE_BOOL: Type
TYPE_COLOR: Type
TYPE_ENTITY: Type
TYPE_FLOAT: Type
TYPE_INT: Type
TYPE_LIST: Type
TYPE_TEXT: Type
TYPE_UNIT: Type
TYPE_UNSPECIFIED: Type
TYPE_VEC3: Type

class Item(_message.Message):
    __slots__ = ["bool_value", "color_value", "entity_value", "float_value", "int_value", "text_value", "unit_value", "vec3_value"]
    BOOL_VALUE_FIELD_NUMBER: _ClassVar[int]
    COLOR_VALUE_FIELD_NUMBER: _ClassVar[int]
    ENTITY_VALUE_FIELD_NUMBER: _ClassVar[int]
    FLOAT_VALUE_FIELD_NUMBER: _ClassVar[int]
    INT_VALUE_FIELD_NUMBER: _ClassVar[int]
    TEXT_VALUE_FIELD_NUMBER: _ClassVar[int]
    UNIT_VALUE_FIELD_NUMBER: _ClassVar[int]
    VEC3_VALUE_FIELD_NUMBER: _ClassVar[int]
    bool_value: bool
    color_value: int
    entity_value: int
    float_value: float
    int_value: int
    text_value: bytes
    unit_value: float
    vec3_value: Vec3
    def __init__(self, bool_value: bool = ..., unit_value: _Optional[float] = ..., float_value: _Optional[float] = ..., int_value: _Optional[int] = ..., vec3_value: _Optional[_Union[Vec3, _Mapping]] = ..., color_value: _Optional[int] = ..., entity_value: _Optional[int] = ..., text_value: _Optional[bytes] = ...) -> None: ...

class List(_message.Message):
    __slots__ = ["items"]
    ITEMS_FIELD_NUMBER: _ClassVar[int]
    items: _containers.RepeatedCompositeFieldContainer[Item]
    def __init__(self, items: _Optional[_Iterable[_Union[Item, _Mapping]]] = ...) -> None: ...

class Value(_message.Message):
    __slots__ = ["bool_value", "color_value", "entity_value", "float_value", "int_value", "list_value", "text_value", "unit_value", "vec3_value"]
    BOOL_VALUE_FIELD_NUMBER: _ClassVar[int]
    COLOR_VALUE_FIELD_NUMBER: _ClassVar[int]
    ENTITY_VALUE_FIELD_NUMBER: _ClassVar[int]
    FLOAT_VALUE_FIELD_NUMBER: _ClassVar[int]
    INT_VALUE_FIELD_NUMBER: _ClassVar[int]
    LIST_VALUE_FIELD_NUMBER: _ClassVar[int]
    TEXT_VALUE_FIELD_NUMBER: _ClassVar[int]
    UNIT_VALUE_FIELD_NUMBER: _ClassVar[int]
    VEC3_VALUE_FIELD_NUMBER: _ClassVar[int]
    bool_value: bool
    color_value: int
    entity_value: int
    float_value: float
    int_value: int
    list_value: List
    text_value: bytes
    unit_value: float
    vec3_value: Vec3
    def __init__(self, bool_value: bool = ..., unit_value: _Optional[float] = ..., float_value: _Optional[float] = ..., int_value: _Optional[int] = ..., vec3_value: _Optional[_Union[Vec3, _Mapping]] = ..., color_value: _Optional[int] = ..., entity_value: _Optional[int] = ..., text_value: _Optional[bytes] = ..., list_value: _Optional[_Union[List, _Mapping]] = ...) -> None: ...

class Vec3(_message.Message):
    __slots__ = ["x", "y", "z"]
    X_FIELD_NUMBER: _ClassVar[int]
    Y_FIELD_NUMBER: _ClassVar[int]
    Z_FIELD_NUMBER: _ClassVar[int]
    x: float
    y: float
    z: float
    def __init__(self, x: _Optional[float] = ..., y: _Optional[float] = ..., z: _Optional[float] = ...) -> None: ...

class Type(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = []
